# Checks that everything runs. Its figures mean nothing.
screening_epochs: 1
seeds: 2
most: 2
settings: {epochs: 1, data.max_length: 4}
model_settings:
  neural_dmv: {model.steps: 2, model.start_steps: 2}
mu: [0, 0.3]
p: [0.1, 0.3]
preset_seeds: 2
languages: 1
classes: [8]
tokens: [1000, 100000]
