# Settings of `python -m dcrfae.annotate`, beside those of training under +preset=universal.
defaults:
  - config
  - listening
  - _self_

treebank: ???
input: null
browser: true
