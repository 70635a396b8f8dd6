"""What differs between two versions of a game, in the words of its players."""
