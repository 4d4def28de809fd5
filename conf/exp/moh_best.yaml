# @package _global_
# MOH by 10-fold cross-validation, leak-free, from the pair alone: the network never sees a sentence.
# python -m ssn_jax.train +exp=moh_best
# Expect: F1 83.2 (docs/metaphor-best.md). On two cores: 70 s once the phrases are encoded.
defaults:
  - override /loss: squared
name: moh_best
views: [phrase+concreteness+relation]
data: {name: moh, extra: [model_labelled, tsv], repeat: 4, balance: true}
vectors: {dimensions: null}
network: {gate: false, mapping_size: 100}
# A fold's 65 development pairs are too few to choose an epoch by, so the number is fixed.
training: {batch_size: 64, dropout: 0.3, smoothing: 0.995, min_epochs: 5, max_epochs: 5}
other_authors:
  - {name: Rei et al. 2017, f1: 74.2}
systems:
  moh_best: {}
  moh_best_public_data:
    data: {extra: [tsv]}
    training: {smoothing: 0.98}  # An epoch has a third as many steps.
  moh_best_unseen_words:
    data: {unseen_words: true}
