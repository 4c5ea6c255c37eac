"""Hints: what to play next, and why."""
