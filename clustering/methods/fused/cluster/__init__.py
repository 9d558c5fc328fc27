"""Step 3: which pieces are one speaker, and how many speakers there are."""
