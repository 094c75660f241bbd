# No head rules: function words head nothing, and arcs are short.
name: leaves
match: universal
rules: {}
leaves: {ADP: 10, AUX: 10, CCONJ: 10, DET: 10, PART: 10, SCONJ: 10, CLOSED: 10}
length: 0.1
at_parse: true
