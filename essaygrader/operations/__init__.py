"""Running an installation: health, status, backup and restore."""
