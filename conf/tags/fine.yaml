name: fine
# Each of these tags is split by the first two of its features that vary in the training file.
split:
  NOUN: [Case, Number, Definite, Gender]
  PROPN: [Case, Number, Definite, Gender]
  VERB: [VerbForm, Tense, Aspect, Mood, Number, Person]
