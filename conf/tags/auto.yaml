# For +preset=universal: `upos` if at least half of the text has tags, and else `predicted`.
defaults:
  - predicted

name: auto
