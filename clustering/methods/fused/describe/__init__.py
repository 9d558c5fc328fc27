"""Step 2: every cue to who speaks in a piece."""
