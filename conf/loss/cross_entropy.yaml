# @package _global_
training:
  loss: cross_entropy
