"""Private: hold'em hands in the PHH format, in and out."""
