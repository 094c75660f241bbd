name: xpos
