# @package _global_
# What the similarity head adds to a linear one: MiniLM-L6 on VUA alone, scored on its development texts.
# About 6 minutes on two cores.
# python -m ssn_jax.train +exp=tagger_ablation
# Expect: F1 70.3 against 68.0 (docs/tagger.md).
name: tagger_ablation
task: tagger
seeds: 2
tagger: {passes: {vua: 2}, test: false}
systems:
  similarity: {}
  linear: {tagger: {head: linear}}
