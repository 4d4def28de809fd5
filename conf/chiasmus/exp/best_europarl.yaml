# @package _global_
# The default ranker beside the paper's: python -m chiasmus.evaluate +exp=best_europarl
# 12 s on two cores once the corpus is parsed. Row `default`: ap_strict 69.9, ap_judged 92.4.
name: best_europarl
corpus: europarl_test
systems: [paper, default]
