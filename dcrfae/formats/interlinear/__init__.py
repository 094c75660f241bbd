"""Readers of glossed text, as FLEx, Toolbox, ELAN and spreadsheets save it."""
