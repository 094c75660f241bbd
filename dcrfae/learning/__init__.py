"""The epoch loop and what it records. It knows no particular model."""
