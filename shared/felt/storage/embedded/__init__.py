"""Private: the broker for machines without Redis. It is fakeredis, behind a socket and a journal."""
