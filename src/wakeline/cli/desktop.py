"""`desktop` and `autostart`."""
