# @package _global_
# The default ranker beside the paper's: python -m chiasmus.evaluate +exp=best_europarl
name: best_europarl
corpus: europarl_test
systems: [paper, default]
