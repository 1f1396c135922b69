"""The built-in navigator, which needs no language model."""
