"""Learnt Plans, and the wordings that lead to them."""
