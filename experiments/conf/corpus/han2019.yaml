# The data of the published figures for the neural DMV and Convex-MST.
defaults: [ud2, _self_]

name: han2019
languages: [basque, french, italian, polish, portuguese, spanish]
tags: upos
studies: [published]
