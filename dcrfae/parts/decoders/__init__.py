"""What generates the words from a tree."""
