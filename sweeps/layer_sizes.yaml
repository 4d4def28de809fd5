# The two layer sizes that Rei et al. 2017 chose on development data: 16 runs of 25 seeds.
# wandb sweep sweeps/layer_sizes.yaml, then the `wandb agent` line that it prints.
# With no account: python -m ssn_jax.train -m +exp=tsv_skipgram +sweep=layer_sizes
name: layer_sizes
program: ssn_jax.train
method: grid
metric: {name: dev_f1, goal: maximize}
parameters:
  network.mapping_size: {values: [50, 100, 300, 600]}
  network.hidden_size: {values: [10, 25, 50, 100]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ssn_jax.train
  - +exp=tsv_skipgram
  - wandb.enabled=true
  - ${args_no_hyphens}
