"""Step 5: who talks in each moment."""
