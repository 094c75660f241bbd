# @package _global_
# The embedding bag of the paper. Its features are in conf/encoder.yaml.
encoder: hashed
