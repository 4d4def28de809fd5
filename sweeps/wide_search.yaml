# A Bayesian search over the network, the vectors and the optimiser; each run has 25 seeds.
# wandb sweep sweeps/wide_search.yaml, then the `wandb agent` line that it prints, with --count 60.
name: wide_search
program: ssn_jax.train
method: bayes
metric: {name: dev_f1, goal: maximize}
parameters:
  network.mapping_size: {distribution: q_log_uniform_values, min: 50, max: 1000, q: 50}
  network.hidden_size: {distribution: q_log_uniform_values, min: 10, max: 200, q: 10}
  network.gate: {values: [true, false]}
  network.combine: {values: [multiply, add, difference, concatenate]}
  vectors.dimensions: {values: [50, 100, 200, 300]}
  training.margin: {distribution: uniform, min: 0.0, max: 0.45}
  training.learning_rate: {distribution: log_uniform_values, min: 0.1, max: 3.0}
  training.batch_size: {values: [16, 32, 64]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ssn_jax.train
  - +exp=tsv_skipgram
  - wandb.enabled=true
  - ${args_no_hyphens}
