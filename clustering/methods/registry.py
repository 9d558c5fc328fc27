"""The methods: ours, best first, and then those that installed packages add through an entry point."""

import re
import warnings
from importlib.metadata import entry_points

from clustering.errors import OptionError
from clustering.methods.fused.options import FusedOptions
from clustering.methods.method import Method, Progress
from clustering.methods.published_options import EdscOptions, HmmOptions, MgscOptions

__all__ = ["BUILT_IN", "DEFAULT_METHOD", "METHODS", "Method", "Progress", "method_named"]

ENTRY_POINTS = "diarize_web.methods"
NAME = re.compile(r"(?!imported$)[a-z][a-z0-9_-]{0,31}")

BUILT_IN = {
    method.name: method
    for method in (
        Method(
            "fused",
            "Fused",
            "Tells speakers apart by voice and by place together, and marks overlapping speech.",
            FusedOptions,
            "clustering.methods.fused.pipeline",
        ),
        Method(
            "hmm",
            "HMM",
            "Starts from many voice models and merges them while the fit improves (Ajmera and others, 2002).",
            HmmOptions,
            "clustering.methods.hmm.pipeline",
        ),
        Method(
            "edsc",
            "EDSC",
            "Seats each segment by how much louder one channel is. Needs stereo (Ouamour and Sayoud, 2011).",
            EdscOptions,
            "clustering.methods.edsc",
            takes_segments=True,
        ),
        Method(
            "mgsc",
            "MGSC",
            "Gives each segment in turn to the nearest voice so far, or to a new one (Ouamour and Sayoud, 2011).",
            MgscOptions,
            "clustering.methods.mgsc",
            takes_segments=True,
        ),
    )
}
DEFAULT_METHOD = next(iter(BUILT_IN))


def _with_installed(methods: dict[str, Method]) -> dict[str, Method]:
    """A package whose method can't be used is named in a warning, and stops nothing else."""
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            method = entry.load()
            if not isinstance(method, Method):
                raise TypeError("it is not a clustering.methods.Method")
            if method.name in methods or not NAME.fullmatch(method.name):
                raise ValueError(f"the name {method.name!r} is taken, or is not a word of 32 small letters at most")
            method.options.describe()
        except Exception as error:  # whatever importing somebody else's code raises
            warnings.warn(f"The method {entry.value} was left out: {error}.", stacklevel=1)
        else:
            methods[method.name] = method
    return methods


METHODS = _with_installed(dict(BUILT_IN))


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise OptionError(f"There is no method {name!r:.40}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]
