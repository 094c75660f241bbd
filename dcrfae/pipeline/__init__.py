"""A trained parser, from words to trees."""
