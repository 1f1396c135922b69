"""Pictures with text, by OCR."""

import io
from collections.abc import Iterator

from PIL import Image, ImageSequence

from wakeline.models.ocr import read_image
from wakeline.sources.documents.parts import Part


def read(content: bytes) -> Iterator[Part]:
    first = read_image(content)  # it also refuses what is damaged or too large
    with Image.open(io.BytesIO(content)) as image:
        if image.format != "TIFF" or not getattr(image, "is_animated", False):
            yield Part(first)
            return
        for number, page in enumerate(ImageSequence.Iterator(image), 1):
            yield Part(first if number == 1 else read_image(page), f"page {number}")
