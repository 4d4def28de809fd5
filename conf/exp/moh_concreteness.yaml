# @package _global_
# A baseline that the paper lacks: MOH from two numbers, the predicted concreteness of each word.
# python -m ssn_jax.train +exp=moh_concreteness    (scores and times: docs/metaphor-results.md)
name: moh_concreteness
data: {name: moh}
views: [concreteness]
