"""Indexing, ranking and the tree of pools."""
