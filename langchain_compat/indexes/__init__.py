"""Building indexes, and recording what they hold."""
