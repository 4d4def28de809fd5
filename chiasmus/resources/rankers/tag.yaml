# Dubremetz and Nivre (2016), Table 2: tag features.
format: 1
base: baseline
threshold: 14
weights:
  same_tag: 10
