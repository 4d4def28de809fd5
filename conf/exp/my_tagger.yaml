# @package _global_
# The shipped tagger, fine-tuned on labels from the review page. Its own answers stand for all the words that
# you did not label. Every sixth label is held out, and scored before and after.
# python -m ssn_jax.train +exp=my_tagger data.file=labels.csv    (see docs/metaphor.md)
name: my_tagger
task: tagger
seeds: 1
data:
  file: ???
tagger:
  start: default
  teacher: default
  passes: {labels: 10}
  learning_rate: 1.0e-4
  head_learning_rate: 5.0e-4
  batch_rows: 1
