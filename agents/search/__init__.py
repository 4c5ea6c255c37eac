"""The searches, each written once for every game."""
