"""The commands that deal, solve, show and give advice on games."""
