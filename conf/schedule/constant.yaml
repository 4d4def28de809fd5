# @package _global_
training:
  schedule: constant
  warmup_epochs: 0  # the rate first rises from zero over this many
