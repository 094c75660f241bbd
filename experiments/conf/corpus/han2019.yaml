# The data of the published figures for the neural DMV and Convex-MST.
defaults: [ud2-upos, _self_]

name: han2019
languages: [basque, french, italian, polish, portuguese, spanish]
folder: ${data}/han2019
studies: [published]
