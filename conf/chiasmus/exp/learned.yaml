# @package _global_
# Makes rankers/default.yaml: python -m chiasmus.tune +exp=learned
# Under a minute of one core once the corpora are parsed. Cross-validated over authors, ap_strict 58.0.
# With `--labels FILE` it adapts the default ranker to a reader's labels instead.
name: learned
method: learned
corpus: library
learn:
  also: [europarl_first_author]
