"""Step 1: where people speak, cut into pieces that each hold one voice."""
