# @package _global_
# Rei et al. 2017, Figure 3: training phrases in three vector spaces.
# python -m ssn_jax.train +exp=tsne
# Expect: three plots (docs/metaphor-results.md). On two cores: 4 s after table3.
defaults:
  - tsv_skipgram
  - _self_

name: tsne
task: tsne
