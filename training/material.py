"""The voices, music and effects that training meetings are made of. docs/fused.md has their sources and licences."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from scipy import ndimage

from benchmarks.simulate import MATERIAL, RATE
from clustering.timeline import true_spans

# Not used here, so that once all three networks are trained afresh, a benchmark can be made of voices new to them.
HELD_OUT_READERS = ("ls118", "ls19", "ls26", "ls3242", "ls3947", "ls4680", "ls6848")
PACKAGES = (
    "asterisk-core-sounds-en-g722 asterisk-core-sounds-fr-g722 asterisk-core-sounds-it-g722 "
    "asterisk-core-sounds-ru-g722 asterisk-moh-opsound-g722 drascula-music hyperrogue-music "
    "sound-theme-freedesktop tuxpaint-stamps-default"
)
SHARE = Path(os.environ.get("TRAINING_SOUNDS", "/usr/share"))  # where Debian unpacks them
MARGIN = RATE * 8 // 100  # samples kept on each side of a phrase's sound

Voice = list[np.ndarray]  # phrases, in the order spoken


@functools.cache
def voices() -> dict[str, list[Voice]]:
    """People who talk spontaneously, who read books, and who recorded telephone prompts."""
    readers = [path for path in sorted((MATERIAL / "voices").iterdir()) if path.stem not in HELD_OUT_READERS]
    prompters = sorted({path.parent for path in _found("asterisk/sounds/*/vm-*.g722")})
    return {
        "talkers": [_phrases([path]) for path in sorted((MATERIAL / "talkers").glob("*.flac"))],
        "readers": [_phrases([path]) for path in readers],
        "prompters": [_phrases(sorted([*own.glob("vm-*.g722"), *own.glob("conf-*.g722")])) for own in prompters],
    }


@functools.cache
def music() -> list[np.ndarray]:
    paths = _found("asterisk/moh/*.g722", "hyperrogue/music/hr3-*.ogg", "scummvm/drascula/**/*.ogg")
    return [_decoded(path, most_seconds=60) for path in paths if not path.is_symlink()]


@functools.cache
def effects() -> list[np.ndarray]:
    """Animals, household things, instruments and alerts, less the files that hold words."""
    stamps = (f"tuxpaint/stamps/{kind}/**/*.ogg" for kind in ("animals", "household", "hobbies", "vehicles"))
    paths = _found(*stamps, "hyperrogue/sounds/*.ogg", "sounds/freedesktop/stereo/*.oga")
    worded = ("_desc", "prince", "audio-channel")
    return [_decoded(path, most_seconds=10) for path in paths if not any(mark in path.name for mark in worded)]


def _found(*patterns: str) -> list[Path]:
    found = [sorted(SHARE.glob(pattern)) for pattern in patterns]
    if not all(found):
        raise SystemExit(f"Sounds are missing from {SHARE}. Run: apt-get install {PACKAGES}")
    return [path for paths in found for path in paths]


def _decoded(path: Path, most_seconds: float = np.inf) -> np.ndarray:
    """Mono, at unit power."""
    resampler = av.AudioResampler("flt", "mono", RATE, frame_size=RATE)
    frames = []
    with av.open(path) as file:
        for frame in file.decode(audio=0):
            frames += resampler.resample(frame)
            if len(frames) >= most_seconds:
                break
    sound = np.concatenate([frame.to_ndarray()[0] for frame in [*frames, *resampler.resample(None)]])
    return sound / (sound.std() + 1e-9)


def _phrases(paths: Iterable[Path]) -> Voice:
    sound = np.concatenate([_decoded(path) for path in paths])
    frames = sound[: len(sound) // 160 * 160].reshape(-1, 160)
    level = 10 * np.log10((frames**2).mean(axis=1) + 1e-10)
    floor, peak = np.percentile(level, [5, 95])
    loud = ndimage.binary_opening(level > max(floor + 8, peak - 30), np.ones(3))
    spoken = ndimage.binary_dilation(loud, np.ones(2 * MARGIN // 160 + 1))
    frames /= frames[spoken].std()
    return [frames[first:end].ravel() for first, end in true_spans(spoken) if (end - first) * 160 > 3.5 * MARGIN]
