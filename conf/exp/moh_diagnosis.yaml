# @package _global_
# What moves the score on MOH. In every fold the test pairs are put away and a training block stands in.
# python -m ssn_jax.train +exp=moh_diagnosis
# Expect: `paper` has F1 73.2 (docs/metaphor-results.md). On two cores: 20 s.
name: moh_diagnosis
seeds: 10
data: {name: moh, tuning: true}
systems:
  paper: {}
  full_width_vectors: {vectors: {dimensions: null}}
  dev_30: {data: {dev_size: 30}}
  dev_120: {data: {dev_size: 120}}
  patience_20: {training: {patience: 20}}
  refit: {training: {refit: true}}
  squared_loss: {training: {margin: 0.0}}
  split_1: {data: {split_seed: 1}}
  split_2: {data: {split_seed: 2}}
  split_3: {data: {split_seed: 3}}
