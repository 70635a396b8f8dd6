"""Files become a checked Game. Every complaint names the file, the key and the fix."""
