# What every command shares. `name` labels the run and its folder; each experiment sets its own.
defaults:
  - _self_
  - override /hydra/job_logging: none
  - override /hydra/hydra_logging: none

name: run

wandb:
  enabled: false
  project: rhetoric
  entity: null

hydra:
  run:
    dir: outputs/${name}/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: multirun/${now:%Y-%m-%d_%H-%M-%S_%f}
