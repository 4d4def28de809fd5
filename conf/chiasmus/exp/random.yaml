# @package _global_
# 10,000 random vectors over twelve of the paper's weights: python -m chiasmus.tune +exp=random
name: random
method: random
search:
  a_is_stop_word: [-15, -5]
  b_is_stop_word: [-15, -5]
  centre_distance: [-1.5, -0.5]
  identical_halves: [0, 10]
  shared_ratio: [5, 20]
  further_repeats: [-10, -2]
  negation: [0, 5]
  same_tag: [0, 15]
  same_dep_b_a2: [0, 10]
  same_dep_a_b2: [0, 10]
  same_dep_a_a2: [-10, 0]
  same_dep_b_b2: [-10, 0]
