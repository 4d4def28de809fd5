# @package _global_
# A baseline that the paper lacks: TSV from two numbers, the predicted concreteness of each word.
# python -m ssn_jax.train +exp=tsv_concreteness    (scores and times: docs/metaphor-results.md)
name: tsv_concreteness
data: {name: tsv, keep_overlap: true}
views: [concreteness]
