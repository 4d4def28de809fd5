# @package _global_
# Rei et al. 2017, Table 3: the similarity network on word vectors.
# python -m ssn_jax.train +exp=tsv_skipgram
# Expect: F1 83.3 (docs/metaphor-results.md). On two cores: 4 s.
name: tsv_skipgram
data: {name: tsv, keep_overlap: true}
views: [skipgram]
published: {accuracy: 82.2, precision: 91.1, recall: 71.6, f1: 80.1}
