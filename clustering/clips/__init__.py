"""Each speaker's turns as sound files of their own, with a manifest."""
