# @package _global_
# The paper's. Any other optimiser of optax can be named in training.optimiser.
training:
  optimiser: adadelta
  learning_rate: 1.0
  rho: 0.95
  eps: 1.0e-6
