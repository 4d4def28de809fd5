# @package _global_
# Rei et al. 2017, Table 4: the word-vector and attribute networks, trained in tandem.
# python -m ssn_jax.train +exp=moh_fusion
# Expect: F1 74.3 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_fusion
data: {name: moh}
views: [skipgram, attribute]
published: {accuracy: 70.8, precision: 70.1, recall: 70.9, f1: 69.9}
