"""Compiled loops that stand in, on the CPU, for the tensor operations that other devices use.

As operations on a batch of short sentences, these steps take most of an epoch. The tests compare
each loop with its operations.
"""
