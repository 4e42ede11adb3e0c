"""Private: the ZeroMQ bridge, which carries the text dialect between existing clients and an edge."""
