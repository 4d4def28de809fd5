# @package _global_
# Rei et al. 2017, Table 4: the word-vector and attribute networks, trained in tandem.
# python -m ssn_jax.train +exp=moh_fusion    (scores and times: docs/metaphor-results.md)
name: moh_fusion
data: {name: moh}
views: [skipgram, attribute]
published: {accuracy: 70.8, precision: 70.1, recall: 70.9, f1: 69.9}
