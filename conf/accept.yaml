# Settings of `python -m dcrfae.accept`.
defaults:
  - command
  - _self_
  - override hydra/job_logging: stderr

input: ???
encoding: utf-8
