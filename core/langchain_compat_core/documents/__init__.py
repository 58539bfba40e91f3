"""Documents, and what transforms them."""
