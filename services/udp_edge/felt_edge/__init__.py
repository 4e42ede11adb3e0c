"""Private: the edge, which turns datagrams into commands, and events into each viewer's own view."""
