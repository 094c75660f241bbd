defaults:
  - default

template: |
  Draw parses and a model on one self-contained HTML page, or trees as SVG or TikZ.

    python -m dcrfae.show model=RUN/model [input=FILE] [gold=FILE] [output=PAGE.html]

    model       parses the sentences, and adds its decoder and its strongest features
    input       the sentences; without a model, their own heads and relations are drawn
    gold        their right trees, to mark wrong heads and relations; the input if there is none
    baseline    a second system, drawn below the first: a parsed file, a model or a run's folder
    output      dcrfae.html by default; a .svg or .tex (tikz-dependency) file has only the trees
    overwrite   whether that may replace a file of another kind
    sentences   how many to draw
    pick        first; errors in heads, the most first; or differences from the baseline
    max_length  only sentences of at most so many words, without punctuation
    ids         exactly these, by sent_id or number: ids=[dev-s12,40]
    format, encoding, max_words, device, tags.encoder and the text keys
                as in dcrfae.parse
