"""Measurements of Wakeline as its users call it."""
