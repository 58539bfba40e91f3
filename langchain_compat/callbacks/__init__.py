"""The callback handlers that only the old packages had."""
