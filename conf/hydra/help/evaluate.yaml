defaults:
  - default

template: |
  Score parsed sentences against gold trees.

    python -m dcrfae.evaluate gold=FILE system=FILE [punctuation=true] [json=FILE]

    gold         the right trees; a word whose head is _ is not scored
    system       the same sentences, parsed
    baseline     a second system, for a bootstrap interval of the difference
    punctuation  whether punctuation is scored too
    json         a file to write the figures to
    format       that of the gold file, where its suffix does not say
    encoding     that of the gold file; system_encoding is the other's
    tags.map     a YAML file that gives your own tags their universal tags

  Current values:

  $CONFIG
