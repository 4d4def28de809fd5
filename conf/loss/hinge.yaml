# @package _global_
# The paper's.
training:
  loss: hinge
  margin: 0.4  # errors up to this cost nothing, and others cost their square
