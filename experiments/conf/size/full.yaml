screening_epochs: 6
seeds: 3
most: 1000  # trials, finalists and seeds of a corpus
settings: {}  # of every run
model_settings: {}  # of every run of a model
mu: [0, 0.3, 1]
p: [0.1, 0.3, 0.5]
preset_seeds: 5
languages: null  # the most of a table
classes: [12, 25, 50, 100, 200]
tokens: [5000, 20000, 100000]
