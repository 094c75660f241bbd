# What all tag schemes share.
tags:
  map: null
  endings: false
  format: ${format}
  encoding: ${encoding}
