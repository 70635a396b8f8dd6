"""Files become a checked Game, and a Game becomes a Chain. All the rules of play live here."""
