# @package _global_
training:
  schedule: cosine
  warmup_epochs: 1  # the rate first rises from zero over this many
  decay_epochs: 20  # and then falls to zero over this many; null is training.max_epochs
