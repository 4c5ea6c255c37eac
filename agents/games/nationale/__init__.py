"""Players and the solver for Nationale."""
