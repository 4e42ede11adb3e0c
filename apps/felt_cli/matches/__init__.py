"""What `felt match` is made of. docs/bots.md explains its words."""
