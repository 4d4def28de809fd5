# Dubremetz and Nivre (2016), Table 2: all features.
format: 1
base: all_dep
threshold: 15
weights:
  same_tag: 10
