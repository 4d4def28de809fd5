# @package _global_
# The grid of sweeps/layer_sizes.yaml, with no W&B account.
# python -m ssn_jax.train -m +exp=tsv_skipgram +sweep=layer_sizes [hydra/launcher=joblib|submitit_slurm]
hydra:
  sweeper:
    params:
      network.mapping_size: 50,100,300,600
      network.hidden_size: 10,25,50,100
