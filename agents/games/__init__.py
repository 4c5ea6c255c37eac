"""What each game gives the searches and the learners: a folder a game."""
