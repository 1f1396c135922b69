"""Collectors and readers. They yield records and never see the store."""
