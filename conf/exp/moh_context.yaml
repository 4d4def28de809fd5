# @package _global_
# moh_best, with the verb in its sentence against the verb alone. Extra pairs, which have no sentence, are
# read in a short clause.
# python -m ssn_jax.train +exp=moh_context
# Expect: F1 85.5 (docs/metaphor-best.md). On two cores: 70 s once the sentences are encoded.
defaults:
  - override /loss: squared
name: moh_context
views: [phrase+context+concreteness+relation]
data: {name: moh, extra: [model_labelled, tsv], balance: true}
vectors: {dimensions: null}
network: {gate: false, mapping_size: 100}
training: {batch_size: 64, dropout: 0.3, smoothing: 0.995, min_epochs: 4, max_epochs: 4}
systems:
  moh_context: {}
  moh_context_public_data:
    data: {extra: [tsv], repeat: 3}
    training: {smoothing: 0.98}  # An epoch has a third as many steps.
