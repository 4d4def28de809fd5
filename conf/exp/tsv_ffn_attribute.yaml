# @package _global_
# Rei et al. 2017, Table 3: the feed-forward baseline on attribute vectors.
# python -m ssn_jax.train +exp=tsv_ffn_attribute
# Expect: F1 77.6 (docs/metaphor-results.md). On two cores: part of table3's 40 s.
name: tsv_ffn_attribute
data: {name: tsv, keep_overlap: true}
views: [attribute]
network: {kind: ffn}
published: {accuracy: 76.6, precision: 82.0, recall: 68.6, f1: 74.5}
