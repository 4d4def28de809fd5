# @package _global_
# Rei et al. 2017, Table 4: the feed-forward baseline on word vectors.
# python -m ssn_jax.train +exp=moh_ffn_skipgram
# Expect: F1 69.6 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_ffn_skipgram
data: {name: moh}
views: [skipgram]
network: {kind: ffn}
published: {accuracy: 71.2, precision: 70.4, recall: 71.8, f1: 70.5}
