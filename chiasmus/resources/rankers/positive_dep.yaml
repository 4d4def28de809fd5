# Dubremetz and Nivre (2016), Table 2: positive dependency features.
format: 1
base: baseline
threshold: 11
weights:
  same_dep_b_a2: 5
  same_dep_a_b2: 5
