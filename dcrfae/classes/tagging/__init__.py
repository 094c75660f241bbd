"""`tags=predicted`: universal tags from words alone, and from what the user knows."""
