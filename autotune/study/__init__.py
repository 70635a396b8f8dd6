"""The study folder: its trials, its storage, and what can be told from them."""
