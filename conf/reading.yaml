# What the commands that read sentences share.
format: null
encoding: utf-8
