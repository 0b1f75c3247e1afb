"""Units to arrays."""
