# @package _global_
# Not the paper's set-up: moh_skipgram with plain squared loss, chosen with +exp=moh_diagnosis.
# python -m ssn_jax.train +exp=moh_skipgram_squared
# Expect: F1 74.6 (docs/metaphor-results.md). On two cores: part of table4's 85 s.
defaults:
  - override /loss: squared
name: moh_skipgram_squared
data: {name: moh}
