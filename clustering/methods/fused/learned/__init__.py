"""The three small networks of our own, which run in numpy, and their weights. `training/` makes them."""
