# @package _global_
# Rei et al. 2017, Table 3: every system on TSV.
# python -m ssn_jax.train +exp=table3
# Expect: F1 from 73.3 (cosine) to 83.3 (word vectors) (docs/metaphor-results.md). On two cores: 40 s.
defaults:
  - /exp/tsv_cosine@systems.tsv_cosine
  - /exp/tsv_ffn_skipgram@systems.tsv_ffn_skipgram
  - /exp/tsv_ffn_attribute@systems.tsv_ffn_attribute
  - /exp/tsv_skipgram@systems.tsv_skipgram
  - /exp/tsv_attribute@systems.tsv_attribute
  - /exp/tsv_fusion@systems.tsv_fusion
  - _self_

name: table3
other_authors:
  - {name: Tsvetkov et al. 2014, f1: 85.0}
  - {name: Shutova et al. 2016 multimodal, precision: 67.0, recall: 96.0, f1: 79.0}
  - {name: Bulat et al. 2017, precision: 85.0, recall: 71.0, f1: 77.0}
