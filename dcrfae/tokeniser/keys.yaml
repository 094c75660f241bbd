title: The tokeniser
keys:
  text.language: >-
    A code such as `tr`, for the language's [casing and stops](files.md#running-text). A
    model remembers the `text` keys.
  text.letters: Marks that belong to words in untokenised text, such as `"'-"`.
  text.stops: Further marks that end a sentence of running text.
  text.tiers.text: >-
    The [marker, tier or column](files.md#glossed-text) that holds the text of a glossed file, if its
    name is unusual. A model does not remember the `text.tiers` keys.
  text.tiers.words: The one that holds the words.
  text.tiers.morphemes: The one that holds the morphemes.
  text.tiers.glosses: The one that holds the glosses. For FLEx, it is their language, such as `es`.
  text.tiers.pos: The one that holds the parts of speech.
  text.tiers.translation: The one that holds the translation.
  text.tiers.id: The one that holds a sentence's id.
  text.tiers.speaker: The one that holds the speaker.
