"""Reading a playtest sheet as people keep it."""
