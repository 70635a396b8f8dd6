"""One page for a publisher: what changed between two versions of a game, and what that did."""
