# The paper's kind of data: function words are heads, and each treebank has its own tags.
name: function-head
folder: ${data}/${.name}  # holds a folder a language
languages: [basque, czech, danish, wsj-sample]
prior: function_head
keys: {tags: native}  # of dcrfae.train, for all languages
trials: 60
finalists: 3
table_seeds: 15
skipped: []  # baselines
studies: [tables, curves, readings, mu, p]

# What differs by language. One with too few short dev sentences is tuned on all lengths.
special:
  basque:
    folder: ${data}/conll2007
    keys: {format: conll, encoding: latin-1, data.hold_out: 400}
  czech:
    keys: {tags.letters: 2, tags.map: prague}
  danish:
    keys: {tags.gold: upos, tags.map: parole, data.hold_out: 800}
  wsj-sample:
    folder: ${data}
    prior: penn
    is_small: true
