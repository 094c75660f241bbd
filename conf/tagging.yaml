# What all tag schemes share.
tags:
  map: null
  endings: false
  format: ${format}
  encoding: ${encoding}
  device: ${oc.select:device,auto}
