"""A tournament's director, who runs its tables: seats, moves, places, prizes and standings."""
