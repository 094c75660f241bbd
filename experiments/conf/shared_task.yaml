# Settings of experiments/shared_task.py.
defaults:
  - learning_curve
  - _self_

# The languages, each with the highest LAS that any system reached on it (Zeman et al. 2018).
best_in_task: {buryat: 19.5, kurmanji: 30.4, kazakh: 31.9, upper_sorbian: 46.4, armenian: 37.0}
