"""What is printed: the playtest kit, and pictures as PDF or PNG. Typst sets the pages."""
