# @package _global_
# Makes rankers/default.yaml: python -m chiasmus.tune +exp=learned
# With `--labels FILE` it adapts the default ranker to a reader's labels instead.
name: learned
method: learned
corpus: europarl_first_author
