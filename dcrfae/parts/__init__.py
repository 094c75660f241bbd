"""What models are made of: encoders, decoders, priors and corruptions, over batches."""
