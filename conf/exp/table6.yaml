# @package _global_
# Rei et al. 2017, Table 6: the fusion model without and with the Gutierrez pairs.
# python -m ssn_jax.train +exp=table6
# Expect: F1 82.9 and 88.9 (docs/metaphor-results.md). On two cores: 2 s after data_curve.
name: table6
data: {name: tsv, keep_overlap: true}
views: [skipgram, attribute]
# The published cells that are missing here are not legible in our copy of the paper.
systems:
  tsv:
    published: {accuracy: 83.0, recall: 76.3}
  tsv_gutierrez:
    data: {extra: [gutierrez]}
    published: {accuracy: 88.7, recall: 85.4, f1: 88.3}
