# @package _global_
# Rei et al. 2017, Table 4: the feed-forward baseline on attribute vectors.
# python -m ssn_jax.train +exp=moh_ffn_attribute
# Expect: F1 70.4 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_ffn_attribute
data: {name: moh}
views: [attribute]
network: {kind: ffn}
published: {accuracy: 68.5, precision: 66.7, recall: 71.0, f1: 68.3}
