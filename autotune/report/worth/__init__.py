"""What each card and option is worth, for `explain` and the report."""
