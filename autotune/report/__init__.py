"""Tables, pictures, pages and files, for people to read."""
