"""What the neural plugins share: device choice, an optimiser, one autoencoder, one trainer, one stopping rule."""
