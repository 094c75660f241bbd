name: ud2-upos
folder: ${data}/ud2
languages: [basque, czech, danish, dutch, english, portuguese, slovene, swedish]
prior: ud
keys: {tags: upos}
trials: 8
finalists: 1
table_seeds: 3
skipped: [neural DMV, "DMV, Viterbi EM", DMV + WL]
studies: [tables]
special: {}
