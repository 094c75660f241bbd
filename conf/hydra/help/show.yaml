defaults:
  - default

template: |
  Draw parses and a model on one self-contained HTML page.

    python -m dcrfae.show model=RUN/model [input=FILE] [gold=FILE] [output=PAGE.html]

    model      parses the sentences, and adds its decoder and its strongest features
    input      the sentences; without a model, their own heads are drawn
    gold       their right trees, to mark errors; it serves as the input if there is none
    output     the page; dcrfae.html by default
    sentences  how many to draw, from the start
    format, encoding, max_words   as in dcrfae.parse
