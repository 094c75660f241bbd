"""What the two steps that find trees share: models, trainers, and decoding within given arcs."""
