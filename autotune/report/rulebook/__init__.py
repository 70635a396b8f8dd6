"""The rules of a game in a player's words, from the same objects that are played."""
