# Settings of experiments/correcting.py.
defaults:
  - universal_model
  - _self_

results: ${root:}/experiments/results/correcting.json
languages: [beja, cebuano, guajajara, ika, marathi, nahuatl, pashto, pesh]
systems: [dcrfae, UDPipe 1]
sentences: 300
