"""Markdown notes with stable ids and history. The files are the truth; the store remembers."""
