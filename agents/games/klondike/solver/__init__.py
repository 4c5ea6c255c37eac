"""Klondike's exact solver."""
