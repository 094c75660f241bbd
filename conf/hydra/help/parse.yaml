defaults:
  - default

template: |
  Parse a file with a trained model, and write CoNLL-U.

    python -m dcrfae.parse model=RUN/model input=FILE [output=FILE]

    model      the file that training wrote; a glob or [list] of them votes on each tree
    input      a file, glob or [list]; - is standard input
    output     where to write; standard output by default
    overwrite  whether to replace a file even if that loses annotation, or is of another kind
    keep       whether to keep all that the input has, and fill in only each _ and each guess
    draft      whether to mark the guessed cells with a `# draft` comment
    confidence whether to add each arc's posterior probability to MISC
    format     conllu, conll, dp, vertical, pos, txt, numbered, raw, lines or crfae; by default,
               the suffix
    encoding   that of the input; the output is UTF-8
    text.language, text.letters, text.stops
               as in dcrfae.train; by default, as the model was trained
    max_words  a longer sentence is refused, since time grows with the cube of the length
    decode     best or minimum_risk; by default, as the model was trained
    device     auto, cpu, cuda or cuda:N
    tags.encoder  where the model's pretrained encoder is, if it has moved
    trees      back end of tree inference: auto, numba, triton or torch_struct
    trees.projective  false lets arcs cross; by default, as the model was trained
