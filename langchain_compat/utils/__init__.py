"""Small helpers of the old packages."""
