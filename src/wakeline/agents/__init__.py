"""What coding agents are told, and how they are set up to be told it."""
