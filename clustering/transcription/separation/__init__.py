"""Each person's turns with the other voices taken out, as far as the microphones allow."""
