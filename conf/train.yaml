# python -m ssn_jax.train [+exp=NAME] [key=value ...]
# With no experiment: the paper's network on the bundled starter pairs.
defaults:
  - common
  - _self_
  - optimiser: adadelta
  - schedule: constant
  - loss: hinge

name: ${stem_or:${data.file},${data.name}}
seeds: 25
first_seed: 0
reuse: true                # take a finished result of the same code, data and settings from the cache
views: [skipgram]          # one network per view; several are fused. a+b gives one network both:
                           # skipgram, attribute, word, concreteness, relation, phrase, context

data:
  name: starter            # a set in ssn_jax/data/datasets.py: starter, tsv, moh, ...
  file: null               # your own labelled pairs, in place of the starter set
  dev_file: null           # without these two, a sixth of the pairs is held out for each
  test_file: null          # or a set's name, for its test part: data.name=tsv data.test_file=moh
  dev_size: null           # pairs held out for early stopping; TSV takes 200 and a cross-validation one fold
  folds: null              # cross-validate; MOH takes 10
  extra: []                # more sets or files to train on, less any development or test pair
  train_size: null         # use only the first so many training pairs
  keep_overlap: false      # keep test pairs that the set's own training part repeats, as the set was published
  tuning: false            # put the test pairs away, and test on a held-out part of the training pairs
  lemmas: null             # read "bitter memories" as "bitter memory", in training and ever after;
                           # null does so for your files, and not for the published sets
  split_seed: 2017         # shuffles the pairs once, for all seeds and systems
  repeat: 1                # an epoch shows the set's own pairs this many times, and the extra ones once
  balance: false           # show the rarer class more often, up to the count of the other
  unseen_words: false      # train on no pair whose adjective or verb is in a test pair

vectors:
  file: null               # a word2vec or GloVe file, in place of en_core_web_lg
  dimensions: 100          # wider vectors are reduced to this by PCA; null keeps them whole
  attribute_rank: 50       # components of the regression to McRae's norms
  dense_attributes: false  # every layer reads all 2,526 attributes, as in the paper; about 10 times slower

encoder:                   # for the phrase and context views
  mpnet: [6]               # layers of all-mpnet-base-v2 to average, from 2, 4, ... 12; [] leaves it out
  roberta: [8]             # the same for roberta-base
  dimensions: 256          # principal axes kept; null keeps the states whole

network:
  kind: ssn                # ssn, ffn or cosine
  gate: true
  mapping: true
  combine: multiply        # multiply, add, difference or concatenate
  mapping_size: 300
  hidden_size: 50

training:                  # the groups optimiser, schedule and loss add their own keys here
  batch_size: 32
  options: {}              # more of the optimiser's arguments, as in +training.options.b1=0.8
  vmap: null               # seeds that train together; null is 1 on each core of a CPU, and 25 on a GPU
  max_epochs: 200
  patience: 5              # epochs without a better development F1 before a seed stops
  refit: false             # then train again, on the development pairs too, up to the best epoch
  keep_models: 1           # the saved model averages this many networks, best development F1 first
  min_epochs: 1            # no earlier epoch is kept, whatever its development F1
  dropout: 0.0             # the share of input values that each step hides
  smoothing: 0.0           # above 0, score with a running average of the weights that keeps this share each step

tagger:                    # task=tagger
  encoder: minilm          # minilm (all-MiniLM-L6-v2) or roberta (roberta-base)
  head: similarity         # the paper's network, or linear
  start: null              # a tagger to go on training: default, or a run's folder
  teacher: null            # a tagger's run folder, whose answers are learned too
  passes: {}               # each set in ssn_jax/tagger/sets.py to train on, and how many times
  learning_rate: 2.0e-4    # AdamW's, at the top of the encoder
  head_learning_rate: 1.0e-3
  layer_decay: 0.9         # each lower layer's rate is this times that of the one above
  frozen_layers: 0         # this many of the lowest layers are not trained
  dropout: 0.1
  batch_rows: 8            # a batch is this many rows of 128 word pieces
  bfloat16: true           # for the encoder's products; false is faster on a processor that lacks it
  eight_bits: true         # save the encoder in eight bits: smaller and faster, for up to a point of F1
  kind: live               # what the labels in data.file judge: live or all
  test: true               # false scores the development data alone, for trying settings

task: systems              # systems, examples, curve, tsne, ship or tagger
systems: {}                # a table's rows: each name with what it changes in the settings above
published: {}              # accuracy, precision, recall and f1 to show beside ours
other_authors: []          # published rows that have no counterpart here
curve_step: 500            # task=curve: training pairs between points
examples: 16               # task=examples: rows
phrases: 40                # task=tsne: points
