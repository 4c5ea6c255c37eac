"""Players and the solver for Klondike."""
