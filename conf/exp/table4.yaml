# @package _global_
# Rei et al. 2017, Table 4: every system on MOH, by 10-fold cross-validation.
# python -m ssn_jax.train +exp=table4
# Expect: F1 from 66.7 (cosine) to 74.6 (squared loss) (docs/metaphor-results.md). On two cores: 85 s.
defaults:
  - /exp/moh_cosine@systems.moh_cosine
  - /exp/moh_ffn_skipgram@systems.moh_ffn_skipgram
  - /exp/moh_ffn_attribute@systems.moh_ffn_attribute
  - /exp/moh_skipgram@systems.moh_skipgram
  - /exp/moh_attribute@systems.moh_attribute
  - /exp/moh_fusion@systems.moh_fusion
  - _self_

name: table4
systems:
  moh_skipgram_squared: {data: {name: moh}, training: {margin: 0.0}}
other_authors:
  - {name: Shutova et al. 2016 multimodal, precision: 65.0, recall: 87.0, f1: 75.0}
