# @package _global_
# The loss is summed over a batch, so the rate is for one example.
training:
  optimiser: sgd
  learning_rate: 0.01
  options: {momentum: 0.9}
