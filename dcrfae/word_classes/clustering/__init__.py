"""Word classes from unannotated text."""
