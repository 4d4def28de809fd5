name: starter
wandb:
  enabled: false
  project: rhetoric
  entity: null
seeds: 2
first_seed: 0
reuse: true
views:
- skipgram
data:
  name: starter
  file: null
  dev_file: null
  test_file: null
  dev_size: null
  folds: null
  extra: []
  train_size: null
  keep_overlap: false
  tuning: false
  split_seed: 2017
  repeat: 1
  balance: false
  unseen_words: false
vectors:
  file: null
  dimensions: 8
  attribute_rank: 50
  dense_attributes: false
encoder:
  mpnet:
  - 6
  roberta:
  - 8
  dimensions: 256
network:
  kind: ssn
  gate: true
  mapping: true
  combine: multiply
  mapping_size: 4
  hidden_size: 3
training:
  batch_size: 32
  learning_rate: 1.0
  rho: 0.95
  eps: 1.0e-06
  margin: 0.4
  max_epochs: 200
  patience: 5
  refit: false
  keep_models: 1
  min_epochs: 1
  dropout: 0.0
  smoothing: 0.0
task: systems
systems: {}
published: {}
other_authors: []
curve_step: 500
examples: 16
phrases: 40
