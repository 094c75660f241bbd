defaults: [ud2, _self_]

name: conll2007
languages: [basque]
tags: xpos
prior: function_head
format: conll
encoding: latin-1
tuned_on: ud2
studies: [tables]
