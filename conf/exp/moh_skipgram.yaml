# @package _global_
# Rei et al. 2017, Table 4: the similarity network on word vectors.
# python -m ssn_jax.train +exp=moh_skipgram
# Expect: F1 73.4 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_skipgram
data: {name: moh}
views: [skipgram]
published: {accuracy: 74.8, precision: 73.6, recall: 76.1, f1: 74.2}
