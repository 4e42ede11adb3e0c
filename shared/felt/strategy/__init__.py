"""Private: how to play well."""
