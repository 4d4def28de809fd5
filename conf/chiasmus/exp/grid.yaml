# @package _global_
# 10,000 weight vectors around the paper's: python -m chiasmus.tune +exp=grid
# 17 s on two cores once the corpus is parsed. Training ap_strict rises from 51.3 to 53.5.
name: grid
method: grid
search:
  shared_ratio: [5, 10, 15, 20]
  same_tag: [0, 5, 10, 15]
  same_dep_b_a2: [0, 2.5, 5, 7.5, 10]
  same_dep_a_b2: [0, 2.5, 5, 7.5, 10]
  same_dep_a_a2: [-10, -7.5, -5, -2.5, 0]
  same_dep_b_b2: [-10, -7.5, -5, -2.5, 0]
