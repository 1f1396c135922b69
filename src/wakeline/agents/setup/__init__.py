"""Setting agents up. It runs in the client's process, where the user's variables are set."""
