"""Each way to make a new draft from an old one."""
