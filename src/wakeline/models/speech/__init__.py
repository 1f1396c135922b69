"""Local speech recognition: Whisper, behind a voice detector."""

import os

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it once, when it is imported

RATE = 16_000

Sound = NDArray[np.float32]  # mono, at RATE
