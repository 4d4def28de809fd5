# @package _global_
# VUA's verb test set, leak-free: the verb in its sentence against the verb alone, read by roberta-base.
# VUA is for non-commercial use. The first run encodes its 10,000 sentences.
# python -m ssn_jax.train +exp=vua_context
# Expect: F1 73.7 (docs/metaphor-best.md). On two cores: about 4 minutes.
defaults:
  - override /loss: squared
name: vua_context
views: [context+word]
data: {name: vua, balance: true}
vectors: {dimensions: null}
encoder: {mpnet: [], roberta: [6, 8, 10], dimensions: null}
network: {gate: false, mapping_size: 100}
training: {batch_size: 64, dropout: 0.3, smoothing: 0.997, min_epochs: 4, max_epochs: 8}
systems:
  vua_context: {}
  vua_word_only:
    views: [word]
