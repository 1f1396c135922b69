"""Search beside Chroma and BM25."""
