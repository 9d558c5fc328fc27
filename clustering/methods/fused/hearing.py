"""One source's way through the fused method, in two halves: the number of speakers is settled in between."""

import numpy as np

from clustering.methods.fused.cluster.speakers import (
    Embed,
    Hierarchy,
    build_hierarchy,
    reassign,
    with_voices_of,
    within_budget,
)
from clustering.methods.fused.decide.decision import decide
from clustering.methods.fused.decide.evidence import (
    Evidence,
    Labelled,
    against_speech,
    gather_evidence,
    pausing,
    to_steps,
)
from clustering.methods.fused.decide.second_opinion import second_opinion, trust_for
from clustering.methods.fused.describe.cues import gather_cues
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import Survey
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.locate.seats import fit_seats
from clustering.methods.fused.locate.shares import spatial_shares
from clustering.methods.fused.segment.tracks import Tracks
from clustering.networks.segmentation import GRID
from clustering.networks.voice import DIMENSIONS

# The voice network costs more than all else, so beyond this much speech it hears only a share of it.
ALL_VOICES_SECONDS = 300
VOICE_SHARE = {"stereo": 0.2, "mono": 0.65}
FOR_CLUSTERING = 0.75  # of that allowance; the rest goes to what is still in doubt afterwards


class Hearing:
    """`embed` takes indices into the pieces followed by the overlaps."""

    def __init__(
        self, stft: Stft, tracks: Tracks, survey: Survey, pieces: np.ndarray, overlaps: np.ndarray, embed: Embed | None
    ) -> None:
        self.tracks, self.survey, self.pieces, self.overlaps = tracks, survey, pieces, overlaps
        self._stft, self._embed, self._stereo = stft, embed, stft.source.stereo
        self._timbre = Timbre(self.survey, pieces)
        self._seconds = np.diff(np.concatenate([pieces, overlaps]))[:, 0] / GRID.per_second
        share = VOICE_SHARE["stereo" if self._stereo else "mono"]
        self._allowance = max(ALL_VOICES_SECONDS, share * self._seconds.sum())

    def cluster(self) -> Hierarchy:
        cues = gather_cues(self.pieces, self.tracks, self.survey, self._timbre)
        budget = self._allowance * (FOR_CLUSTERING if cues.seconds.sum() > self._allowance else 1)
        return build_hierarchy(cues, self._embed, budget, self.tracks.fewest_speakers())

    def label(self, hierarchy: Hierarchy, speakers: int) -> Labelled:
        cues = hierarchy.cues
        labels, chances = reassign(cues, hierarchy.cut(speakers))
        overlap_voices = np.zeros((len(self.overlaps), DIMENSIONS), dtype=np.float32)
        if self._embed is not None:
            heard = np.pad(cues.vectors["voice"].any(axis=1), (0, len(self.overlaps)))
            # Place sorts out an overlap better than a blend of two voices does.
            doubt = np.concatenate(
                [1 - chances.max(axis=1), np.full(len(self.overlaps), 0.05 if self._stereo else 0.3)]
            )
            ranked = np.argsort(-doubt, kind="stable")
            allowance = self._allowance - self._seconds[heard].sum()
            chosen = within_budget(ranked[~heard[ranked]], self._seconds, allowance)
            cues = with_voices_of(cues, chosen[chosen < len(cues)], self._embed)
            overlap_voices[chosen[chosen >= len(cues)] - len(cues)] = self._embed(chosen[chosen >= len(cues)])
        labels, chances = reassign(cues, labels)
        voices = np.concatenate([cues.vectors["voice"], overlap_voices])
        return Labelled(self.pieces, self.overlaps, labels, chances, voices)

    def shares(self, labelled: Labelled) -> np.ndarray | None:
        if self.survey.places is None or self.survey.quiet_place is None:
            return None
        seats = fit_seats(self.pieces, labelled.labels, self.survey.places, self.survey.quiet_place)
        return spatial_shares(self._stft, seats, self.tracks.frames)

    def chances(self, labelled: Labelled, shares: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """What `decide` gives, after a second opinion."""
        levels = self.survey.levels
        trust = trust_for(pausing(levels, self.pieces)[1], self._stereo)
        loudness = to_steps(against_speech(levels, self.pieces)).mean(axis=1)
        return second_opinion(*decide(self.evidence(labelled, shares)), to_steps(self.tracks.counts()), loudness, trust)

    def evidence(self, labelled: Labelled, shares: np.ndarray | None) -> Evidence:
        return gather_evidence(self.tracks, self.survey, self._timbre, labelled, shares)
