defaults:
  - default

template: |
  Accept all drafts of a CoNLL-U file as right, so that training learns from them.

    python -m dcrfae.accept input=FILE

    input     a file, glob or [list]. Each loses its `# draft` comments and its confidences
    encoding  that of the input; it is written back as UTF-8
