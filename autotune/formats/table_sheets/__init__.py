"""Tables that lie in the designer's spreadsheets: reading them, and writing them again."""
