"""The records, errors and seams that every layer shares. Standard library only."""
