# @package _global_
training:
  optimiser: adamw
  learning_rate: 1.0e-3
  eps: 1.0e-8
  options: {weight_decay: 0.01}
