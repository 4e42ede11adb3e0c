"""Private: a room's record on disk. Old entries move to an archive, and the whole of it goes into backups."""
