# Dubremetz and Nivre (2016), Table 2: negative dependency features.
format: 1
base: baseline
threshold: 7
weights:
  same_dep_a_a2: -5
  same_dep_b_b2: -5
