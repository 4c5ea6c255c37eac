"""What all games are made of: cards, moves, deals, and the operations that a game implements."""
