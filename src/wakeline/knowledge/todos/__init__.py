"""Todos: reading them from Items, telling rewordings apart, and ranking what is next."""
