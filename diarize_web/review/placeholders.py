"""What methods and other tools call a speaker whom nobody has named."""

import re

PLACEHOLDER = re.compile(r"(s|spkr?|speaker|cluster|unknown)?[ _-]*(\d+|\b[a-z])?", re.IGNORECASE)


def is_placeholder(speaker: str) -> bool:
    """S1, SPEAKER_00 or B, which name nobody."""
    return PLACEHOLDER.fullmatch(speaker.replace("_", " ")) is not None
