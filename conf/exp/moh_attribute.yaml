# @package _global_
# Rei et al. 2017, Table 4: the similarity network on attribute vectors.
# python -m ssn_jax.train +exp=moh_attribute
# Expect: F1 73.1 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_attribute
data: {name: moh}
views: [attribute]
published: {accuracy: 69.7, precision: 68.8, recall: 69.7, f1: 68.8}
