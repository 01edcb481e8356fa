"""`regcourse review`: ask in a terminal about what waits for a person."""
