# For induced classes. The closed ones are leaves; all that `strong` says of universal tags takes
# effect once tags.words has named the classes.
defaults: [strong, _self_]

name: induced
length: 0.05
log_length: 0
parse_scale: 1
