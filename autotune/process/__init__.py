"""The waist: any game as a Process, the Chain of its moves, and what can be asked of it."""
