"""What is assumed of trees before any learning: a sum of terms, one a file."""
