"""Local models: the embedder, OCR, speech and the Local Provider."""
