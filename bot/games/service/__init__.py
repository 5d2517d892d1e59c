"""The transactions that change a game, and the look-ups that they need."""
