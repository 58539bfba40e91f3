"""Narrowing found documents down to what a query needs."""
