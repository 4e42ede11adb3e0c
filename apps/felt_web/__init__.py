"""Private: the web gateway. It is an ordinary user of the UDP client library."""
