"""The index in memory: columns, postings and vectors, with one row for each passage."""
