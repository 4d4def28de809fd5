# @package _global_
# A baseline that the paper lacks: MOH from two numbers, the predicted concreteness of each word.
# python -m ssn_jax.train +exp=moh_concreteness
# Expect: F1 68.6 (docs/metaphor-results.md). On two cores: 6 s.
name: moh_concreteness
data: {name: moh}
views: [concreteness]
