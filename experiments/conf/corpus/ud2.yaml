name: ud2
folder: ${data}/${.name}
languages: [basque, czech, danish, dutch, english, portuguese, slovene, swedish]
tags: fine
prior: ud
format: null
encoding: utf-8
tuned_on: null  # a corpus without dev sets borrows another's settings, by language
studies: [tables, regularizer, open_points, mu, p, curves]
