# @package _global_
training:
  loss: hinge
  margin: 0.0
