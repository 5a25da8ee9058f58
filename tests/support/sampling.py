"""Sweeps try a third of their random cases, and all of them where STEPPER_THOROUGH is set."""

import math
import os


def share_of(count):
    return count if os.environ.get("STEPPER_THOROUGH") else math.ceil(count / 3)
