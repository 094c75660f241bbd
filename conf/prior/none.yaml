name: none
match: universal
rules: {}
