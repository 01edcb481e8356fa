"""What waits for a person, and the commands that settle it, for the page and the terminal alike."""
