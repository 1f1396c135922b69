"""Conversation over the answers: history, reports, tips and the Local Provider's part."""
