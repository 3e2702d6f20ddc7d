"""Names for the array types that pass between stages."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Rows x columns x BGR.
Image = NDArray[np.uint8]
