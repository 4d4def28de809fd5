# @package _global_
# The default ranker beside the paper's, on authors that neither saw: python -m chiasmus.evaluate +exp=best_library
# 10 s on two cores. Row `default`: ap_strict 50.6.
name: best_library
corpus: library_test
systems: [paper, default]
merge: true
