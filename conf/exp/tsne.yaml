# @package _global_
# Rei et al. 2017, Figure 3: training phrases in three vector spaces.
# python -m ssn_jax.train +exp=tsne    (scores and times: docs/metaphor-results.md)
defaults:
  - tsv_skipgram
  - _self_

name: tsne
task: tsne
