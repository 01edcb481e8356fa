"""`regcourse mark`: the marking page, for one person or several."""
