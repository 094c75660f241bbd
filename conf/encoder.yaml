# For the models that have an encoder.
model:
  encoder: hashed
  # Of an encoder of the user's own:
  encoder_options: {}
  encoder_lr: 0.003
  # Of the hashed one: what each feature reads, here the tags around an arc's left and right ends.
  # Every feature is joined with the arc's direction and its bin of distance.
  templates:
    - [left]
    - [right]
    - [left, right]
    - [left, right, before_left]
    - [left, right, after_left]
    - [left, right, before_right]
    - [left, right, after_right]
  distance_bins: [1, 2, 3, 4, 5, 10]  # upper bounds; a last bin takes the rest
  hash_bits: null  # null: sized for under 1% of collisions
