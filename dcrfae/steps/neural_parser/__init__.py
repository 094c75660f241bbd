"""The neural parser of `+preset=universal`, which gives heads and relations."""
