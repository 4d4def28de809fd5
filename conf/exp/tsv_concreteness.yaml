# @package _global_
# A baseline that the paper lacks: TSV from two numbers, the predicted concreteness of each word.
# python -m ssn_jax.train +exp=tsv_concreteness
# Expect: F1 82.7 (docs/metaphor-results.md). On two cores: 6 s.
name: tsv_concreteness
data: {name: tsv, keep_overlap: true}
views: [concreteness]
