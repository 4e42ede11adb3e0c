"""Private: what the services say to one another, and where it is kept. It knows no Redis."""
