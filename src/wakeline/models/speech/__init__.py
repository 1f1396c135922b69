"""Local speech recognition: Whisper, behind a voice detector."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Sound = NDArray[np.float32]  # mono, at RATE
