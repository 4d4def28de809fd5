# @package _global_
# The default ranker beside the paper's: python -m chiasmus.evaluate +exp=best_europarl
# 12 s on two cores once the corpus is parsed. Row `default`: ap_judged 91.0, ap_strict 68.1.
name: best_europarl
corpus: europarl_test
systems: [paper, default]
