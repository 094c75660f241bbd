# For the models that have an encoder.
model:
  encoder_options: {}  # of a user's own
  # What each feature of the hashed one reads: here, the tags around an arc's left and right ends.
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
