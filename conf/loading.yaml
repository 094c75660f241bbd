# What the commands that run a saved model share.
device: auto

tags:
  encoder: null  # where the model's pretrained encoder is, if it has moved
