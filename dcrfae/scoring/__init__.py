"""Comparing trees with gold trees."""
