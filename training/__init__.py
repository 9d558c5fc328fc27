"""Training the fused method's three small networks: `python -m training FOLDER`. docs/fused.md has the recipe."""
