"""The autoencoders: notation, building, training and loading."""
