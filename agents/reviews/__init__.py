"""Judging positions and finished games: chances, the cost of decisions, and luck."""
