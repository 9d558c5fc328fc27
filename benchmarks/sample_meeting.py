"""Make the sample meeting: three synthetic voices in a simulated room, with exact labels and words.

    pip install piper-tts pyroomacoustics
    python -m benchmarks.sample_meeting diarize_web/recordings/sample

Piper's speech differs a little each time, so the sound, the labels and the captions are always written together.
"""
# ruff: noqa: E501

import sys
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
import soundfile as sf
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from pyroomacoustics.directivities import Cardioid, DirectionVector
from scipy import signal

from clustering.formats.cues import Cue, write_cues

RATE = 16_000
STEM = "sample-meeting"
RECORDER = np.array([3.0, 2.4, 0.85])
# Each speaker's Piper voice, and their direction from the recorder in degrees; 0 is its right.
CAST = {
    "Cori": ("en/en_GB/cori/high/en_GB-cori-high.onnx", 160),
    "John": ("en/en_US/john/medium/en_US-john-medium.onnx", 20),
    "Linda": ("en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", 90),
}
# The pause after the talk so far, in seconds (under zero, the line overlaps it); who speaks; and what they say.
SCRIPT = [
    (0.8, "Cori", "Right, let's begin. The museum wants the harbour interviews by March, so where do we stand?"),
    (0.5, "John", "We have recorded thirty one of the forty. The ferry crews were wonderful, but the two boat builders keep moving their dates."),
    (-0.6, "Linda", "I can try them again on Thursday. My neighbour used to work in that yard, and she offered to come along."),
    (-1.2, "Cori", "Oh, that would help."),
    (0.6, "Cori", "And how is the sound? I remember that the fish market was a worry."),
    (0.4, "John", "Better than I feared. You can hear the gulls all the way through, but every word is clear, and I rather like the gulls."),
    (0.7, "Linda", "The slow part is the transcripts. When four people talk around a kitchen table, I spend half my day just working out who said what."),
    (-2.6, "John", "Yes, me too."),
    (0.5, "Cori", "Could we mark the speakers first, and only then start typing? Then each of us checks a third, and nobody has to hear the same tape twice."),
    (-0.7, "John", "That works for me, as long as somebody else takes the choir. They finish each other's sentences, all nine of them."),
    (0.5, "Linda", "Give me the choir. I know most of their voices already. But we still need the consent forms from the lighthouse family."),
    (0.4, "John", "They came in the post this morning. I will scan them after lunch."),
    (-0.5, "Cori", "Lovely. So Linda rings the boat yard, John scans the forms, and I will write to the museum. Shall we meet again next Tuesday?"),
    (0.4, "Linda", "Tuesday is fine. I will bring the first ten transcripts."),
    (-0.8, "John", "And I will bring the biscuits."),
]  # fmt: skip


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    """A line with no silence around it and only a breath between its sentences, so that a turn is all speech."""
    parts = []
    for sentence in voice.synthesize(text):
        sound = signal.resample_poly(sentence.audio_float_array, RATE, sentence.sample_rate)
        heard = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
        parts += [sound[heard[0] : heard[-1]] / sound.std(), np.zeros(RATE // 5)]
    return np.concatenate(parts[:-1])


def room_responses() -> dict[str, np.ndarray]:
    """From each seat to a pair of cardioids on the table, with the sound's travel time taken off."""
    size = [6.2, 5.0, 2.8]
    absorption, order = pra.inverse_sabine(0.3, size)
    room = pra.ShoeBox(size, fs=RATE, materials=pra.Material(absorption), max_order=order, use_rand_ism=True)
    for offset, facing in ((-0.085, 150), (0.085, 30)):
        room.add_microphone(RECORDER + np.array([offset, 0, 0]), directivity=Cardioid(DirectionVector(facing, 90)))
    for _, direction in CAST.values():
        room.add_source(RECORDER + np.array([np.cos(np.radians(direction)), np.sin(np.radians(direction)), 0.35]))
    room.compute_rir()
    responses = {}
    for name, left, right in zip(CAST, *room.rir, strict=True):
        response = np.stack([left[: RATE // 3], right[: RATE // 3]], axis=1)
        responses[name] = response[np.abs(response).max(axis=1).argmax() - 40 :]
    return responses


def load_voice(file: str) -> PiperVoice:
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (file, file + ".json")))


def main(folder: Path) -> None:
    voices = {name: load_voice(file) for name, (file, _) in CAST.items()}
    responses = room_responses()
    mix, labels, cues, talked_until = np.zeros((180 * RATE, 2)), [], [], 0.0
    for pause, name, text in SCRIPT:
        dry = speak(voices[name], text)
        wet = signal.oaconvolve(dry[:, None], responses[name], axes=0)
        start, seconds = talked_until + pause, len(dry) / RATE
        mix[round(start * RATE) :][: len(wet)] += wet
        labels.append(f"SPEAKER {STEM} 1 {start:.3f} {seconds:.3f} <NA> <NA> {name} <NA> <NA>\n")
        cues.append(Cue(round(1000 * start), round(1000 * start) + round(1000 * seconds), text, name))
        talked_until = max(talked_until, start + seconds)
    mix = mix[: round((talked_until + 1) * RATE)]
    room_tone = signal.lfilter([1], [1, -0.9], np.random.default_rng(0).standard_normal(mix.shape), axis=0)
    mix += room_tone / room_tone.std() * mix.std() * 10 ** (-32 / 20)
    mix *= 0.8 / np.abs(mix).max()
    sf.write(folder / f"{STEM}.ogg", mix, RATE, subtype="OPUS", compression_level=0.885)
    (folder / f"{STEM}.rttm").write_text("".join(labels))
    (folder / f"{STEM}.vtt").write_text(write_cues(cues, "vtt"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
