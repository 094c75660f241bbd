# What the CoNLL 2018 shared task scores (Zeman et al. 2018).

# CLAS, MLAS and BLEX are over the words that have any other relation of UD but `punct`.
function_relations: [aux, case, cc, clf, cop, det, mark]
# UFeats and MLAS ignore any other feature.
features: [
  Abbr, Animacy, Aspect, Case, Definite, Degree, Evident, Foreign, Gender, Mood, Number, NumType,
  Person, Polarity, Polite, Poss, PronType, Reflex, Tense, VerbForm, Voice,
]
