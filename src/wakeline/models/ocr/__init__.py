"""Local text recognition in English and Russian. Nothing here writes a file."""

from wakeline.models.ocr.images import read_image

__all__ = ["read_image"]
