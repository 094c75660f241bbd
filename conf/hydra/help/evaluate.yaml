defaults:
  - default

template: |
  Score parsed sentences, or the seeds of a run, against gold trees: UAS and, where the
  system has its own relations and tags, LAS and UPOS.

    python -m dcrfae.evaluate gold=FILE system=FILE|RUN [baseline=FILE|RUN] [json=FILE]

    gold         the right trees; a head, relation or tag that is _ is not scored
    system       the same sentences, parsed, with or without their punctuation; the same text
                 in sentences and words of its own, which are aligned with the gold ones; or a
                 model, or a folder with the seeds of one setting, each of which parses them
    baseline     a second system, for an interval and a p-value of the difference
    max_length   only sentences of at most so many scored words count, in every figure
    punctuation  whether punctuation is scored too, as by the official CoNLL 2018 scorer
    json         a file to write the figures to
    overwrite    whether that may replace a file of another kind
    format       that of the gold file, where its suffix does not say
    encoding     that of the gold file; system_encoding is the other's
    tags.map     a YAML file that gives your own tags their universal tags
    max_words, device, tags.encoder
                 as in dcrfae.parse, where a model parses

  Current values:

  $CONFIG
