"""From a query to scored rows of the index."""
