name: ud2-upos
folder: ${data}/ud2
languages: [basque, czech, danish, dutch, english, portuguese, slovene, swedish]
prior: ud
keys: {tags: upos}
trials: 20
finalists: 3
table_seeds: 5
studies: [tables]
special: {}
