# As `leaves`, and the classes that mostly modify seldom head. Function words keep to their side.
defaults: [leaves, _self_]

name: modifiers
leaves: {ADJ: 1, ADV: 1, NUM: 1, PRON: 1}
sides: 1.5
punctuation: 2
