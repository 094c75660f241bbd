"""The encoder of the paper: an embedding bag over hashed features.

On the CPU, the `fused_` loops stand in for the tensor operations of `features` and `table`, which
on a batch of short sentences take most of an epoch. The tests compare each with its operations.
"""
