"""Everything a client can ask for, each defined once."""
