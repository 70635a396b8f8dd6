"""The commands: each parses, calls the layers below, and prints."""
