"""Grammar induction: the denoising CRF autoencoder, the poster's DMV, and the baselines."""
