# @package _global_
# The default ranker beside the paper's: python -m chiasmus.evaluate +exp=best_holmes
name: best_holmes
corpus: holmes
systems: [paper, default]
