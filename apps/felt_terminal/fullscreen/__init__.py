"""`felt play` and `felt watch` on the whole screen."""
