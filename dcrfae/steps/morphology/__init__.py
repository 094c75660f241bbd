"""Learns XPOS, FEATS and lemmas from the annotation."""
