title: The parser
keys:
  preset: >-
    One setting for every language. `+preset=universal` gives [a labelled parser](../guide/first-parse.md)
    from tagged or plain text and any trees that you have. With no trees of any language, `best` and
    `no_rules` are for [tagged text](../research/presets.md), and `raw` is for
    [plain text](../research/word-classes.md). `authors` is
    [the program of the autoencoder's authors](../research/replication.md#the-authors-program), and
    `poster` is [the parser of Spitkovsky et al.](../research/poster.md)
  model: >-
    `crf_autoencoder`; `staged` and `universal`, which the presets use; the
    [baselines](../research/method.md#baselines) `dmv`, `neural_dmv`, `convex_mst`, `left_chain`,
    `right_chain`, `rules` and `supervised`; or the poster's `viterbi_dmv` and `two_stage_dmv`. Each
    brings defaults of its own, and a value that you give always wins.
  init:
    text: A saved parser to [start from](../research/method.md#starting-from-a-parser), such as `run/model`.
    model: [crf_autoencoder, universal, dmv, neural_dmv, viterbi_dmv, convex_mst, supervised, your own]
  steps: "[Steps of your own](../research/extending.md#a-step) to add, as in `steps=[lemmas]`."
  step_options: Their settings, as in `+step_options.lemmas.letters=3`.
  imports: Modules or `.py` files with [parts of your own](../research/extending.md).
  device: "`auto`, `cpu`, `cuda` or `cuda:N`. `auto` takes a GPU that passes [a check](speed.md#devices)."
