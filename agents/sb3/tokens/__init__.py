"""A network that reads only the observation, with cards as tokens."""
