"""The diarization methods. `registry` lists them without importing any. A package that adds one needs these."""

from clustering.methods.method import Method
from clustering.methods.options import Options, option

__all__ = ["Method", "Options", "option"]
