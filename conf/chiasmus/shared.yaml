# Settings of both chiasmus.evaluate and chiasmus.tune.
defaults:
  - every_feature@weights
  - _self_

# A built-in ranker, a weights file or a run folder. Also `--model PATH`.
model: null
# `weights.NAME=VALUE` changes one weight; `chiasmus features` lists the names.

# Files saved from the review page, one for each reader, to use in place of `corpus`. Also `--labels FILE`.
labels: null
# Files or folders in which to look for the labelled works, if they have moved. Also `--texts PATH`.
texts: null

window: 30  # the most tokens from A to A'
top: 200  # how much of a ranking is measured
workers: null  # processes for parsing; by default one for each core
