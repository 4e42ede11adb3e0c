"""The real dealer, bank, edge and client logic in one thread, on a simulated clock, network and store."""
