# @package _global_
# Rei et al. 2017, Table 3: the similarity network on attribute vectors.
# python -m ssn_jax.train +exp=tsv_attribute
# Expect: F1 80.6 (docs/metaphor-results.md). On two cores: part of table3's 40 s.
name: tsv_attribute
data: {name: tsv, keep_overlap: true}
views: [attribute]
published: {accuracy: 81.9, precision: 86.6, recall: 75.7, f1: 80.6}
