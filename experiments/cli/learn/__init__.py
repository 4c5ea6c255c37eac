"""The commands that train a policy, and make data to learn from."""
