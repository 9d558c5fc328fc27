"""Running an installation: its processes, imports, backups and status."""
