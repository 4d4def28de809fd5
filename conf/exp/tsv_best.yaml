# @package _global_
# TSV's test set, leak-free: one network over the words read together, their vectors and their concreteness,
# trained on adjective and verb pairs. The first run encodes 20,000 phrases with two encoders.
# python -m ssn_jax.train +exp=tsv_best
# Expect: F1 96.1 (docs/metaphor-best.md). On two cores: under 5 minutes once the phrases are encoded.
defaults:
  - override /loss: squared
name: tsv_best
views: [phrase+skipgram+concreteness+relation]
data: {name: tsv, extra: [model_labelled, moh, gutierrez], repeat: 4}
vectors: {dimensions: null}
network: {gate: false, mapping_size: 100}
# A couple of hundred development pairs are too few to choose an epoch by, so the number is fixed.
training: {batch_size: 64, dropout: 0.3, smoothing: 0.995, min_epochs: 8, max_epochs: 8}
other_authors:
  - {name: Rei et al. 2017 with more data, f1: 88.3}
systems:
  tsv_best: {}
  tsv_best_public_data:
    data: {extra: [moh, gutierrez]}
  tsv_best_unseen_words:
    data: {unseen_words: true}
  tsv_best_no_encoder:
    views: [skipgram+concreteness+relation]
