"""One source's way through steps 2 to 5, in two halves: the number of speakers is settled in between."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustering.methods.fused.cluster.speakers import Embed, Hierarchy, Labelled, build_hierarchy, label_pieces
from clustering.methods.fused.decide.evidence import Evidence, gather_evidence
from clustering.methods.fused.describe.cues import Cues, gather_cues, piece_means
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import Survey
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.locate.seats import fit_seats
from clustering.methods.fused.locate.shares import spatial_shares
from clustering.methods.fused.segment.pieces import seconds_of
from clustering.methods.fused.segment.tracks import Tracks

# The voice network costs more than all else, so beyond this much speech it hears only a share of it.
ALL_VOICES_SECONDS = 300
VOICE_SHARE = {"stereo": 0.2, "mono": 0.65}
# How much an overlap needs embedding, against a piece's doubt. Place sorts it out better than a blend of voices does.
OVERLAP_DOUBT = {"stereo": 0.05, "mono": 0.3}


@dataclass(frozen=True)
class Hearing:
    stft: Stft
    tracks: Tracks
    survey: Survey
    screened: np.ndarray  # [frame]
    pieces: np.ndarray
    overlaps: np.ndarray
    embed: Embed | None

    def only(self, pieces: np.ndarray, overlaps: np.ndarray) -> "Hearing":
        """With the pieces and overlaps that these masks keep."""
        survey = replace(self.survey, places=None if self.survey.places is None else self.survey.places[pieces])
        return replace(self, survey=survey, pieces=self.pieces[pieces], overlaps=self.overlaps[overlaps])

    def only_speech(self) -> "Hearing":
        return self.only(*(piece_means(self.screened, spans) > 0.5 for spans in (self.pieces, self.overlaps)))

    def cues(self) -> Cues:
        return gather_cues(self.pieces, self.tracks, self.screened, self.survey, self._timbre)

    def cluster(self, network: Perceptron) -> Hierarchy:
        return build_hierarchy(self.cues(), network, self.embed, self._allowance)

    def label(self, hierarchy: Hierarchy, speakers: int) -> Labelled:
        return label_pieces(hierarchy, speakers, self.overlaps, OVERLAP_DOUBT[self._kind], self.embed, self._allowance)

    def shares(self, labelled: Labelled) -> np.ndarray | None:
        if self.survey.places is None or self.survey.quiet_place is None:
            return None
        seats = fit_seats(self.pieces, labelled.labels, self.survey.places, self.survey.quiet_place)
        return spatial_shares(self.stft, seats, self.tracks.frames)

    def evidence(self, labelled: Labelled, shares: np.ndarray | None) -> Evidence:
        return gather_evidence(self.tracks, self.screened, self.survey, self._timbre, labelled, shares)

    @cached_property
    def _timbre(self) -> Timbre:
        return Timbre(self.survey, self.pieces)

    @property
    def _kind(self) -> str:
        return "stereo" if self.stft.source.stereo else "mono"

    @property
    def _allowance(self) -> float:
        spoken = seconds_of(self.pieces).sum() + seconds_of(self.overlaps).sum()
        return max(ALL_VOICES_SECONDS, VOICE_SHARE[self._kind] * spoken)
