# @package _global_
# What each part of the network is worth on TSV. Not in the paper, so no test pair is trained on.
# python -m ssn_jax.train +exp=ablation
# Expect: `full` has F1 81.8 (docs/metaphor-results.md). On two cores: 15 s.
name: ablation
data: {name: tsv}
systems:
  full: {}
  no_gate: {network: {gate: false}}
  no_mapping: {network: {mapping: false}}
  no_gate_or_mapping: {network: {gate: false, mapping: false}}
  add: {network: {combine: add}}
  difference: {network: {combine: difference}}
  concatenate: {network: {combine: concatenate}}
  squared_loss: {training: {margin: 0.0}}
