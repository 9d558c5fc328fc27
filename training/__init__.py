"""Training the fused method's two small networks. docs/fused.md gives the commands."""
