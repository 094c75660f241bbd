defaults:
  - default

template: |
  Give each word its class, and list each class's commonest words.

    python -m dcrfae.tag input=FILE [tags=brown tags.classes=50] [output=FILE]
    python -m dcrfae.tag input=FILE model=RUN/model [output=FILE]

    input     a file, glob or [list]. If it has gold tags, the classes are scored against them
    model     a parser whose classes are used; without one, they are learned from the input
    tags      the scheme to learn, with its keys as in dcrfae.train
    output    a CoNLL-U file to write, with the classes as XPOS
    overwrite, draft, device
              as in dcrfae.parse
    top       how many words of each class are listed
    format    conllu, conll, dp, vertical, pos, txt, numbered, raw, lines or crfae; by default,
              the suffix
    encoding  that of the input
    text.language, text.letters, text.stops
              as in dcrfae.train; by default, as the model was trained

  Current values:

  $CONFIG
