"""Tesseract, fed from memory."""

import os
import sys
from pathlib import Path

import numpy as np

from wakeline.domain.errors import Unavailable
from wakeline.models.ocr.layout import Grey

LANGUAGES = ("eng", "rus")
DATA_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    "C:/Program Files/Tesseract-OCR/tessdata",
    f"{sys.prefix}/share/tessdata",
)
LINE_HEIGHT = 32
MARGIN = 8
LEAST_CONFIDENCE = 45


class Engine:
    def __init__(self) -> None:
        os.environ["OMP_THREAD_LIMIT"] = "1"  # its threads spin, which costs more than they save
        try:
            import tesserocr
            from PIL import Image
        except ImportError:
            raise Unavailable("Reading images needs the extra wakeline[screen].") from None
        folder, languages = _language_data()
        self._modes, self._images = tesserocr.PSM, Image
        self._api = tesserocr.PyTessBaseAPI(path=str(folder), lang="+".join(languages))
        self._api.SetVariable("tessedit_do_invert", "0")

    def read_line(self, line: Grey) -> str:
        """The text of one tightly cropped line, or nothing if it is a picture."""
        height, width = line.shape
        size = (round(width * LINE_HEIGHT / height), LINE_HEIGHT)
        ink = self._images.fromarray(_black_on_white(line))
        scaled = np.asarray(ink.resize(size, self._images.Resampling.BICUBIC))
        return self._read(np.pad(scaled, MARGIN, constant_values=255), self._modes.SINGLE_LINE)

    def read_page(self, page: Grey) -> str:
        """Slower, but it copes with the skew and grain of a scan or a photograph."""
        return self._read(page, self._modes.AUTO)

    def _read(self, image: Grey, mode: int) -> str:
        height, width = image.shape
        self._api.SetPageSegMode(mode)
        self._api.SetImageBytes(image.tobytes(), width, height, 1, width)
        text = str(self._api.GetUTF8Text()).strip()
        is_text = max(self._api.AllWordConfidences(), default=0) >= LEAST_CONFIDENCE
        self._api.Clear()
        return text if is_text else ""


def _black_on_white(line: Grey) -> Grey:
    ground = int(np.bincount(line.ravel()).argmax())
    ink = np.abs(line.astype(np.float32) - ground)
    return (255 - ink * (255 / max(float(ink.max()), 1))).astype(np.uint8)


def _language_data() -> tuple[Path, list[str]]:
    chosen = os.environ.get("TESSDATA_PREFIX")
    for folder in map(Path, [chosen] if chosen else DATA_FOLDERS):
        if found := [name for name in LANGUAGES if (folder / f"{name}.traineddata").is_file()]:
            return folder, found
    raise Unavailable(
        "Tesseract's language data is missing. Install it for English and Russian, "
        "or name its folder in TESSDATA_PREFIX."
    )
