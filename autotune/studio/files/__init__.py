"""Drafts on disk: where they begin, and how they are opened, kept and saved."""
