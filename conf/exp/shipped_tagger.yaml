# @package _global_
# The tagger in the package: MiniLM-L6, taught by the large tagger. Copy the run's tagger.onnx to
# ssn_jax/resources/ to ship it. About 30 minutes on two cores, after the teacher's 40.
# python -m ssn_jax.train +exp=shipped_tagger
# Expect: F1 68.1 on VUA-20 (docs/tagger.md).
name: shipped_tagger
task: tagger
seeds: 1
systems:
  teacher:  # +exp=vua_tagger in eight bits. If that has run, its training is taken from the cache.
    tagger:
      encoder: roberta
      passes: {vua: 3, live: 3, cardillo: 2, meta4xnli: 1}
      learning_rate: 7.0e-5
      head_learning_rate: 5.0e-4
      layer_decay: 0.93
      frozen_layers: 4
      test: false
  shipped_tagger:
    tagger:
      teacher: teacher
      passes: {vua: 5, live: 4, library: 1, meta4xnli: 2, msd: 2, cardillo: 4}
      learning_rate: 2.5e-4
