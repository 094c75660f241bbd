# What the tokeniser knows of languages before it has seen any annotation.

# In any language, a full stop after one of these ends no sentence. None is also a common word.
abbreviations: [
  Dr, Dra, Prof, Mr, Mrs, Ms, Messrs, Mme, Mlle, Sr, Sra, Srta, Sig, St, Rev, Capt, Lt, Sgt, Nr,
  vs, cf, e.g, i.e, bzw, vgl,
]
# These languages write an ordinal as a number and a full stop, and may have a capital after it.
# The stop ends no sentence if one of the words listed comes before the number, or after the stop.
ordinals:
  languages: [de, deu, gsw]
  before: [am, im, vom, zum, zur, beim, der, die, das, dem, den, des]
  after: [
    Januar, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November, Dezember,
    Jahrhundert,
  ]
# In these languages, most words are one Han character.
a_word_a_character: [lzh, och, ltc]
