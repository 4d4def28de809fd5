# @package _global_
# Rei et al. 2017, Table 3: the feed-forward baseline on word vectors.
# python -m ssn_jax.train +exp=tsv_ffn_skipgram
# Expect: F1 80.0 (docs/metaphor-results.md). On two cores: part of table3's 40 s.
name: tsv_ffn_skipgram
data: {name: tsv, keep_overlap: true}
views: [skipgram]
network: {kind: ffn}
published: {accuracy: 77.6, precision: 86.6, recall: 65.4, f1: 74.4}
