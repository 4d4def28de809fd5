# @package _global_
# Rei et al. 2017, Figure 2: the fusion model on ever more pairs, first TSV's and then Gutierrez's.
# python -m ssn_jax.train +exp=data_curve
# Expect: F1 rises to 88.9 with all the pairs (docs/metaphor-results.md). On two cores: 11 minutes.
name: data_curve
task: curve
data: {name: tsv, keep_overlap: true, extra: [gutierrez]}
views: [skipgram, attribute]
published: {accuracy: 88.7, recall: 85.4, f1: 88.3}
