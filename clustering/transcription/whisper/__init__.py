"""Whisper on onnxruntime and numba: sound in, timed words out."""

import clustering.networks  # noqa: F401 (turns the libraries' telemetry off)
