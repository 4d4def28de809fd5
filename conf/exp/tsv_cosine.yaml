# @package _global_
# Rei et al. 2017, Table 3: the cosine baseline (the "linguistic" row of Shutova et al. 2016).
# python -m ssn_jax.train +exp=tsv_cosine
# Expect: F1 73.3 (docs/metaphor-results.md). On two cores: part of table3's 40 s.
name: tsv_cosine
data: {name: tsv, keep_overlap: true}
views: [skipgram]
network: {kind: cosine}
published: {precision: 73, recall: 80, f1: 76}
