"""What glosses, a file's own parts of speech and a dictionary tell the other steps."""
