"""The `strength` chapter: a player's rating and style, from their games."""
