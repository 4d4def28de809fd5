# @package _global_
# Rei et al. 2017, Table 4: the similarity network on attribute vectors.
# python -m ssn_jax.train +exp=moh_attribute    (scores and times: docs/metaphor-results.md)
name: moh_attribute
data: {name: moh}
views: [attribute]
published: {accuracy: 69.7, precision: 68.8, recall: 69.7, f1: 68.8}
