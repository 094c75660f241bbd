"""Tree algorithms compiled for the CPU, one to a module."""
