# Bayesian search over the syntactic weights of Dubremetz and Nivre (2016), on the training corpus alone.
#   wandb sweep sweeps/chiasmus_weights.yaml && wandb agent --count 60 SWEEP_ID
# Any name that `chiasmus features` lists can be added. Each run writes its weights.yaml.
name: chiasmus-weights
method: bayes
metric:
  name: train_ap_strict
  goal: maximize
parameters:
  weights.same_tag: {min: 0.0, max: 20.0}
  weights.same_dep_b_a2: {min: 0.0, max: 15.0}
  weights.same_dep_a_b2: {min: 0.0, max: 15.0}
  weights.same_dep_a_a2: {min: -15.0, max: 0.0}
  weights.same_dep_b_b2: {min: -15.0, max: 0.0}
  weights.shared_ratio: {min: 0.0, max: 30.0}
command:
  - ${env}
  - ${interpreter}
  - -m
  - chiasmus.tune
  - wandb.enabled=true
  - ${args_no_hyphens}
