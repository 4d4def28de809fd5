# @package _global_
# Rei et al. 2017, Table 4: the cosine baseline (the "linguistic" row of Shutova et al. 2016).
# python -m ssn_jax.train +exp=moh_cosine
# Expect: F1 66.7 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
name: moh_cosine
data: {name: moh}
views: [skipgram]
network: {kind: cosine}
published: {precision: 67, recall: 76, f1: 71}
