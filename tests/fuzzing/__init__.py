"""What `scripts/fuzz` runs. A target has `seeds()`, `WORDS`, and `check(data)`, which must not raise."""
