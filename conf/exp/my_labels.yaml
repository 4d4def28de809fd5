# @package _global_
# A model for `metaphor --model` from your own labels, with the bundled pairs as background. A sixth of
# your labels is held out to test it.
# python -m ssn_jax.train +exp=my_labels data.file=labels.csv    (see docs/metaphor.md)
defaults: [shipped, _self_]
name: ${stem_or:${data.file},my_labels}
task: systems
data:
  name: starter
  file: ???
  extra: [model_labelled, running_text]
  repeat: 10
