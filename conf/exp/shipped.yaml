# @package _global_
# The model in the package: five networks over word vectors, concreteness and the relation, averaged and
# calibrated. Copy the run's model.npz to ssn_jax/resources/ to ship it. VUA only measures it and sets
# the threshold of `find`.
# python -m ssn_jax.train +exp=shipped
# Expect: F1 96.0 on TSV (docs/model-card.md). On two cores: 45 s.
defaults:
  - override /loss: squared
name: shipped
task: ship
seeds: 5
views: [skipgram+concreteness+relation]
data: {name: tsv_moh, extra: [model_labelled, running_text, lcc, gutierrez], repeat: 2, lemmas: true}
vectors: {dimensions: null}
network: {gate: false, mapping_size: 200}
training:
  batch_size: 64
  dropout: 0.25
  smoothing: 0.998
  min_epochs: 12
  max_epochs: 12
  refit: true
  keep_models: ${seeds}
