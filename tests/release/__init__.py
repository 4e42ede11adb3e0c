"""What a release promised, and the tests that hold today's code to it."""
