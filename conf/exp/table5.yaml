# @package _global_
# Rei et al. 2017, Table 5: development pairs that the best fusion seed gets right and wrong.
# python -m ssn_jax.train +exp=table5
# Expect: 16 pairs, of which 6 are errors (docs/metaphor-results.md). On two cores: 2 s after table3.
defaults:
  - tsv_fusion
  - _self_

name: table5
task: examples
