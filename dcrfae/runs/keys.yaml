title: Data and the run's folder
keys:
  data.train: The text to learn from, as a file, a glob or a list. Its heads are not read.
  data.annotated: >-
    [Whole or partial trees](../guide/correcting.md#3-correct-them) to learn from. They serve
    `model=universal` and the autoencoder.
  data.related: >-
    The treebank of [a related language](../guide/helping.md#a-related-language). It serves
    `model=universal`, and yields to your own trees.
  data.dev: Gold trees for the curves and the final figures. They take no part in training.
  data.test: Gold trees for the final figures.
  data.heads: >-
    `content` takes the given trees as they are. `function` [makes UD's function words heads](scores.md#function-words-as-heads),
    as in the paper's treebanks.
  data.hold_out: >-
    How many sentences at the end of the training file serve as dev, and are not trained on. With no
    trees, they give only the [held-out likelihood](../research/runs.md#figures-that-need-no-gold-trees).
  lang: >-
    `+lang=NAME` takes the three splits from a [treebank](files.md#treebanks): a folder of
    `DCRFAE_DATA` or, without that, one of basque, czech, danish, dutch, english, portuguese,
    slovene and swedish, downloaded once. A file that you name replaces its split.
  data.treebank: Any other Universal Dependencies download, such as `UD_Welsh-CCG`.
  data.url: Where `{treebank}` is downloaded from, as a zip archive. By default that is release 2.16 on GitHub.
  out: The [run's folder](../research/runs.md), by default `runs/<time>`. In a sweep it holds a folder for each job.
  overwrite: Whether to replace the run in `out`.
  resume: Whether to [go on with](../research/runs.md#resuming) the run in `out`.
