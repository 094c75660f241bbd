"""The models that the autoencoder is compared with."""
