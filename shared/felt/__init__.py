"""Felt's library.

The public API is the names in `__all__` of `felt.cards`, `felt.events`, `felt.client`,
`felt.client.blocking`, `felt.feed`, `felt.strategy`, `felt.arena`, `felt.game`, `felt.testing` and
`felt_house`. Every other module and name is private and may change.
"""
