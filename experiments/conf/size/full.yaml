trials: 12
seeds: 3
table_seeds: 15  # for the autoencoder's rows
settings: {}  # of every run
model_settings: {}  # of every run of a model
mu: [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1]
p: [0.1, 0.2, 0.3, 0.4, 0.5]
preset_seeds: 5
languages: null  # the most of a table
classes: [12, 25, 50, 100, 200]
tokens: [5000, 20000, 100000]
