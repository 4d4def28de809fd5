# @package _global_
# The large tagger: roberta-base, fine-tuned on VUA and our labels of live metaphors. About 40 minutes on two
# cores; a stopped run goes on from its last checkpoint.
# python -m ssn_jax.train +exp=vua_tagger
# Expect: F1 71.0 on VUA-20 (docs/tagger.md).
name: vua_tagger
task: tagger
seeds: 1
tagger:
  encoder: roberta
  passes: {vua: 3, live: 3, cardillo: 2, meta4xnli: 1}
  learning_rate: 7.0e-5
  head_learning_rate: 5.0e-4
  layer_decay: 0.93
  frozen_layers: 4
  eight_bits: false
