preface: |
  # Commands and keys

  Settings are `key=value` arguments, and `dcrfae COMMAND --help` lists them. Their defaults are in
  `conf/`, and are the same for every language. `python -m dcrfae.COMMAND` is the same command.

  Results go to standard output, and progress and warnings to standard error. A mistake gets one line
  and exit status 1. A key that you give and that can have no effect, such as `p_word` with
  `variant=fl`, gets a warning.

  Hydra evaluates a reference such as `out='runs/${seed}'`. A name is taken as it is typed if a file has
  that name, and always in `output`, `json`, `ids` and the `text` keys.

  `make docs` writes this page from the `keys.yaml` files of the package.

shared:
  host: >-
    The address to listen on. On any but this machine's own, the server
    [demands a token](servers.md#who-can-connect), which it prints.
  port: The port. By default it is 8642 for `annotate` and 8001 for `serve` or, if that is busy, any.
  overwrite: >-
    Whether to replace a [file that exists](files.md#files-that-exist) even if that loses annotation,
    or the file is of another kind.
  draft: Whether to mark the guessed cells with a [`# draft` comment](../guide/correcting.md#drafts).
  confidence: Whether to add [each head's chance of being right](files.md#output) to MISC.
  tags.encoder: Where the model's [pretrained encoder](../guide/helping.md#a-pretrained-encoder) is, if it has moved.

commands:
  train:
    summary: learn a parser from sentences that have no trees, or only a few
    examples:
      - dcrfae train data.train=FILE +preset=universal   your own text, with tags or without
      - dcrfae train +lang=basque variant=fl prior=ud    the denoising CRF autoencoder on a treebank
      - dcrfae train data.train=FILE +preset=best        tagged text, knowing no language's trees
      - dcrfae train data.train=FILE +preset=raw         plain text, knowing none either
      - dcrfae train -m +lang=basque mu=0,0.1,1          a sweep
      - dcrfae train                                     a small synthetic corpus
  parse:
    summary: parse a file with a saved model, and write CoNLL-U
    examples: ["dcrfae parse model=RUN/model input=FILE [output=FILE]"]
    keys:
      model: The file `model` of a run. A glob or a list is an [ensemble](../research/presets.md#seeds).
      input: A file, a glob or a list. `-` is standard input.
      output: Where to write, by default standard output. It may be the input, and a failed parse leaves it as it was.
      keep: >-
        Whether to [keep all that the input has](../guide/correcting.md#5-fill-in-the-rest), and fill in
        only each `_` and each guess.
  annotate:
    summary: correct a treebank in the browser, with a parser that learns as you go
    examples:
      - dcrfae annotate treebank=FILE input='texts/*.txt' format=raw
      - dcrfae annotate treebank=FILE
    keys:
      treebank: >-
        The CoNLL-U file that holds [all your work](../guide/annotating.md). It is made if there is none.
        The parser that learns from it takes the keys of `dcrfae train +preset=universal`.
      input: Texts to add, as a file, a glob or a list. What the treebank has already is not added again.
      browser: Whether to open the page in your browser.
  suggest:
    summary: choose the sentences that are most worth correcting, and write them parsed
    examples: ["dcrfae suggest model=RUN/model input=FILE words=300 output=FILE"]
    keys:
      model: The file `model` of a run. Its annotated sentences are never chosen.
      input: The sentences to [choose from](../guide/correcting.md#2-choose-sentences). One over `max_words` is never chosen.
      exclude: Files whose sentences are never chosen, such as a held-out set.
      words: The most words to write, punctuation included.
      output: Where to write, by default standard output. The sentences keep the input's order.
      overwrite: Whether to replace an `output` that exists, and that may hold your corrections.
      keep: Whether to keep the annotation that the input has.
      pick: "[`useful`](../guide/accuracy.md#whether-suggest-helps) or `random`."
      seed: It decides the random choice, and the 50,000 words that `useful` looks at in a longer text.
  accept:
    summary: take a file's drafts as right, so that training learns from them
    examples: ["dcrfae accept input=FILE"]
    keys:
      input: >-
        The files whose [drafts](../guide/correcting.md#drafts) are all right. Each loses its `# draft`
        comments and its confidences.
  evaluate:
    summary: score parsed sentences, or the seeds of a run, against gold trees
    examples: ["dcrfae evaluate gold=FILE system=FILE|RUN [baseline=FILE|RUN] [json=FILE]"]
    keys:
      gold: Sentences with their right trees. A cell that is `_` is not scored. `format`, `encoding` and `tags.map` are about this file.
      system: >-
        The same sentences or the same text, parsed; or
        [a model or a folder of seeds](scores.md#runs-and-seeds) to parse them.
      baseline: A second system, to [compare](scores.md#two-systems) with the first.
      max_length: Only sentences of at most so many scored words count, in every figure.
      punctuation: Whether punctuation is scored, as by the official scorer.
      json: A file for the figures.
      system_encoding: The encoding of the system's and the baseline's files.
  show:
    summary: draw parses and a model on an HTML page, or trees as SVG or TikZ
    examples: ["dcrfae show model=RUN/model [input=FILE] [gold=FILE] [output=PAGE.html]"]
    keys:
      model: It parses the sentences, and adds θ and its strongest features to the page.
      input: The sentences, by default those of `gold`. Without a model, their own trees are drawn.
      gold: Their right trees, to mark errors.
      baseline: "A second system, drawn below the first: a parsed file, a model or a run's folder."
      output: The page, or a `.svg` or `.tex` file of [only the trees](scores.md#trees-for-a-paper).
      sentences: How many to draw.
      pick: "Which to draw: the `first`, those with most `errors`, or those with most `differences` from the baseline."
      max_length: Only sentences of at most so many words are drawn, without punctuation.
      ids: Exactly these sentences are drawn, by `sent_id` or number, such as `[dev-s12,40]`.
  tag:
    summary: give words their classes, and list each class's commonest words
    examples:
      - dcrfae tag input=FILE [tags=brown tags.classes=50] [output=FILE]
      - dcrfae tag input=FILE model=RUN/model [output=FILE]
    keys:
      input: The sentences. If they have gold tags, the classes are scored against those.
      model: A parser whose classes are used. Without one, they are learned from the input, by the keys of `tags`.
      output: A CoNLL-U file to write, with the classes as XPOS.
      top: How many words of each class are listed.
  serve:
    summary: give a parser to other tools, by UDPipe's REST protocol
    examples: ["dcrfae serve model=RUN/model [port=N]"]
    keys:
      model: The file `model` of a run.
      name: The model's name in [the protocol](servers.md#serve), by default that of the run's folder.
  report:
    summary: make a sweep's tables and plots
    examples: ["dcrfae report input=FOLDER [output=FOLDER] [metric=test.all]"]
    keys:
      input: A folder with runs in it, at any depth.
      output: The folder for the [tables and plots](../research/runs.md#reports), by default `report` in the input.
      metric: The figure in the plots and in the table of languages, such as `test.all`. By default it is `dev.le10`.
      overwrite: Whether to write into a folder that has other tables or plots.
