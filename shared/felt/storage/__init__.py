"""Private: the streams, and the only code that knows Redis."""
