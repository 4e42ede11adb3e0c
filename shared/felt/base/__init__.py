"""Private: what every other part may use: errors, limits, names, records, files and the process."""
