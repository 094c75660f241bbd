"""The denoising CRF autoencoder of Jiang, Cai and Tu (2020), whose equation numbers we use."""
