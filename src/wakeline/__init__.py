"""A private memory for one person and their AI agents."""

__version__ = "0.1.0"
