"""`ui` and `demo`."""
