"""The steps of a parser. Each fills some columns of a corpus."""
