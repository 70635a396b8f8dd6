"""Any game, a step at a time: its states, what happens between them, and who plays."""
