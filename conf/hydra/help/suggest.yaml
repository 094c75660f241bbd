defaults:
  - default

template: |
  Choose the sentences that are most worth correcting, and write them, parsed, as CoNLL-U.

    python -m dcrfae.suggest model=RUN/model input=FILE words=300 output=FILE

    model      the file that training wrote; its annotated sentences are never chosen
    input      a file, glob or [list] to choose from
    exclude    files whose sentences are never chosen, such as a held-out set
    keep       whether to keep the tags, heads and relations that the input has
    words      the most words to write, punctuation included
    output     where to write; standard output by default
    overwrite  whether to replace a file that exists, and that may hold your corrections
    pick       useful, or random
    seed       of the random choice
    confidence whether to add each arc's chance of being right to MISC
    draft, format, encoding, max_words, device, tags.encoder and the text keys
               as in dcrfae.parse
