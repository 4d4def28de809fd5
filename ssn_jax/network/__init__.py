"""The similarity network, its training, and the text encoder."""
