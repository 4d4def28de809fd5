# @package _global_
# Makes rankers/default.yaml: python -m chiasmus.tune +exp=learned
# Under a minute of one core once the corpus is parsed. Cross-validated ap_strict 57.0.
# With `--labels FILE` it adapts the default ranker to a reader's labels instead.
name: learned
method: learned
corpus: europarl_first_author
