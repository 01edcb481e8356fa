"""Question templates, and the assignments and practice problems that they make from any table."""
