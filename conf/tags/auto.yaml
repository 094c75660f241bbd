# For +preset=universal: `upos` if the text has tags, and else `predicted`.
defaults:
  - predicted

name: auto
