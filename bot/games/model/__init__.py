"""What a game is: plain values and pure functions, with no database and no Discord."""
