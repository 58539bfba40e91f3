"""Plumbing that depends on no core class, so the legacy layer uses it whichever core it runs on."""
