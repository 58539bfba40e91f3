"""Chains: calls with named inputs and outputs, and optional memory."""
