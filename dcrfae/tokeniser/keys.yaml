title: The tokeniser
keys:
  text.language: >-
    A code such as `tr`, for the language's [casing and stops](files.md#running-text). A
    model remembers the `text` keys.
  text.letters: Marks that belong to words in untokenised text, such as `"'-"`.
  text.stops: Further marks that end a sentence of running text.
