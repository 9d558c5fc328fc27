"""Step 4: where each speaker sits, and their share of each moment."""
