# @package _global_
# Rei et al. 2017, Table 4: the similarity network on word vectors.
# python -m ssn_jax.train +exp=moh_skipgram    (scores and times: docs/metaphor-results.md)
name: moh_skipgram
data: {name: moh}
views: [skipgram]
published: {accuracy: 74.8, precision: 73.6, recall: 76.1, f1: 74.2}
