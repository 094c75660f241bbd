name: lexical_none
