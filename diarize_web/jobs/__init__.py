"""What every job shares: the queue, leases, workers and progress."""
