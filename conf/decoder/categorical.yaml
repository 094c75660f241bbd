# @package _global_
# The paper's θ: the chance of a word's class, given its head's class.
decoder: categorical
