# @package _global_
training:
  optimiser: adam
  learning_rate: 1.0e-3
  eps: 1.0e-8
