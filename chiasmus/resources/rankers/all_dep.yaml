# Dubremetz and Nivre (2016), Table 2: all dependency features.
format: 1
base: positive_dep
threshold: 9
weights:
  same_dep_a_a2: -5
  same_dep_b_b2: -5
