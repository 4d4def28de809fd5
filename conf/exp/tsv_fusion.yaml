# @package _global_
# Rei et al. 2017, Table 3: the word-vector and attribute networks, trained in tandem.
# python -m ssn_jax.train +exp=tsv_fusion
# Expect: F1 82.9 (docs/metaphor-results.md). On two cores: 16 s.
name: tsv_fusion
data: {name: tsv, keep_overlap: true}
views: [skipgram, attribute]
published: {accuracy: 82.9, precision: 90.3, recall: 73.8, f1: 81.1}
