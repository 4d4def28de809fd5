# @package _global_
# The default ranker beside the paper's: python -m chiasmus.evaluate +exp=best_holmes
# 5 s on two cores once the book is parsed. Row `default`: ap_strict 76.7.
name: best_holmes
corpus: holmes
systems: [paper, default]
