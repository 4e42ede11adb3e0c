"""Private: the UDP protocol, with no sockets. Bytes and the time go in; bytes come out."""
