# @package _global_
# Rei et al. 2017, Table 5: development pairs that the best fusion seed gets right and wrong.
# python -m ssn_jax.train +exp=table5    (scores and times: docs/metaphor-results.md)
defaults:
  - tsv_fusion
  - _self_

name: table5
task: examples
