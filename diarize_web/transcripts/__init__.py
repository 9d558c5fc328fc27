"""What was said: words, their corrections, and the job that hears them."""
