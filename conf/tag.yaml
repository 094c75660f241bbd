# Settings of `python -m dcrfae.tag`.
defaults:
  - command
  - reading
  - tagging
  - _self_
  - tags: clark
  - override hydra/job_logging: stderr

input: ???
_model: null  # model= on the command line
output: null
overwrite: false
draft: true
top: 8
device: auto

tags:
  encoder: ""  # with a model, where its pretrained encoder has moved
