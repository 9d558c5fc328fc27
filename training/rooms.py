"""Random rooms and recorders for training.

This image-source model is not the benchmark's, so what is learned here is tested on another simulator.
"""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from benchmarks.simulate import RATE, Response, Rng, Scene

SOUND_SPEED = 343.0
OVERSAMPLING = 4


@dataclass
class Microphone:
    position: np.ndarray
    aim: np.ndarray
    directivity: float  # 0 is omnidirectional, 0.5 a cardioid


class Room:
    def __init__(self, rng: Rng, t60: float) -> None:
        self.rng = rng
        self.size = np.array([rng.uniform(4.5, 9), rng.uniform(4.5, 7), rng.uniform(2.5, 3.4)])
        surface = 2 * (self.size * np.roll(self.size, 1)).sum()
        reflection = np.sqrt(1 - min(0.161 * self.size.prod() / (surface * t60), 0.85))
        self.reach = SOUND_SPEED * min(0.8 * t60, 0.3)
        axes = [np.arange(-int(self.reach / side) - 1, int(self.reach / side) + 2) for side in self.size]
        cells = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
        cells = cells[np.linalg.norm(cells * self.size, axis=1) < self.reach].T
        self.bounces = np.abs(cells).sum(axis=0)
        self.mirror = (1 - 2 * (cells % 2)).astype(np.float32)
        self.origin = ((cells + cells % 2) * self.size[:, None]).astype(np.float32)
        self.gain = reflection**self.bounces * np.where(self.bounces, 1, rng.choice([1, 1, 1.4, 2]))  # mouths aim
        self.walls = self._roughness()
        self.restless = rng.random() < 0.6  # whether echoes change with every turn of a head

    def _roughness(self) -> np.ndarray:
        return (self.rng.random(self.origin.shape, dtype=np.float32) - 0.5) * 0.1 * (self.bounces > 0)

    def response(self, source: np.ndarray, microphones: list[Microphone]) -> Response:
        images = self.origin + self.mirror * source[:, None].astype(np.float32)
        images += self._roughness() if self.restless else self.walls
        length = int((self.reach + 25) / SOUND_SPEED * RATE) * OVERSAMPLING
        channels = []
        for microphone in microphones:
            offset = images - microphone.position[:, None].astype(np.float32)
            distance = np.sqrt((offset**2).sum(axis=0))
            facing = microphone.aim.astype(np.float32) @ offset / distance
            gain = self.gain * (1 - microphone.directivity + microphone.directivity * facing) / distance
            late, tap = np.modf(distance * (RATE * OVERSAMPLING / SOUND_SPEED))
            taps = tap.astype(int)
            channels.append(np.bincount(taps, gain * (1 - late), length) + np.bincount(taps + 1, gain * late, length))
        response = signal.resample_poly(np.stack(channels, axis=1), 1, OVERSAMPLING)
        return signal.lfilter([1, -1], [1, -0.985], response, axis=0).astype(np.float32)


def recorder(rng: Rng, centre: np.ndarray) -> list[Microphone]:
    rigs = [  # spacing in metres, degrees off the pair's axis, directivity
        (rng.uniform(0.005, 0.03), rng.uniform(30, 50), 0.5),
        (rng.uniform(0.12, 0.3), rng.uniform(0, 50), rng.uniform(0.3, 0.6)),
        (rng.uniform(0.04, 0.1), 0, 0),
        (rng.uniform(0.1, 0.35), 0, 0),
        (rng.uniform(0.6, 1.1), 0, rng.choice([0, 0.5, 0.5])),
    ]
    spacing, degrees, directivity = rigs[rng.choice(len(rigs), p=[0.23, 0.22, 0.23, 0.2, 0.12])]
    across, ahead = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [
        Microphone(centre + np.array([side * spacing / 2, 0, 0]), np.array([side * across, ahead, 0]), directivity)
        for side in (-1, 1)
    ]


def table_scene(rng: Rng, seats: int) -> Scene:
    room = Room(rng, rng.uniform(0.18, 0.8))
    centre = np.array([*(room.size[:2] / 2 + rng.uniform(-0.3, 0.3, 2)), 0.85])
    microphones = recorder(rng, centre)
    arc = rng.choice([360, 180, 60, 4], p=[0.7, 0.18, 0.06, 0.06])
    first = rng.uniform(0, 360) if arc == 360 else 90 - arc / 2
    heads, sway = rng.choice([1, 3, 8, 14], p=[0.17, 0.1, 0.55, 0.18]), rng.uniform(0.03, 0.09)
    places = []
    for degrees in rng.permutation(first + np.arange(seats) * arc / seats + rng.normal(0, arc / 40, seats)):
        angle, distance = np.radians(degrees), rng.uniform(0.75, 1.8)
        mouth = centre + np.array([distance * np.cos(angle), distance * np.sin(angle), rng.uniform(0.25, 0.45)])
        places.append([room.response(mouth + rng.normal(0, [sway, sway, 0.02]), microphones) for _ in range(heads)])
    return Scene(places, room.response(np.array([0.4, rng.uniform(0.5, 4), 2.2]), microphones))


def close_scene(rng: Rng, seats: int, panned: bool) -> Scene:
    """A microphone at each mouth, mixed to the middle or spread from left to right."""
    room = Room(rng, rng.uniform(0.2, 0.6))
    places = []
    for angle in rng.permutation(np.linspace(0.2, np.pi / 2 - 0.2, seats)):
        mouth = room.size / 2 + rng.uniform(-1, 1, 3)
        worn = Microphone(mouth + np.array([rng.uniform(0.04, 0.3), 0, 0]), np.zeros(3), 0)
        response = room.response(mouth, [worn])
        pan = [np.cos(angle), np.sin(angle)] if panned else [1, 1]
        places.append([(response * pan / np.linalg.norm(response)).astype(np.float32)])
    return Scene(places)


def line_scene(rng: Rng, seats: int) -> Scene:
    """Some people in a room on the left channel, the rest on a line on the right that leaks into the room."""
    local = int(rng.integers(1, seats))
    room = table_scene(rng, local + 1).seats
    line = np.zeros_like(room[-1][0])
    line[:, 0] = np.roll(room[-1][0][:, 0], rng.integers(100, 1200)) * 10 ** (rng.uniform(-35, -14) / 20)
    band = signal.firwin(129, [rng.uniform(100, 300), rng.choice([3500, 7000])], fs=RATE, pass_zero=False)
    line[:129, 1] = band * np.linalg.norm(room[0][0][:, 0])
    left_only = np.array([1, 0], dtype=np.float32)
    return Scene([[head * left_only for head in seat] for seat in room[:local]] + [[line]] * (seats - local))
