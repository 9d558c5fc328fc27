"""Diarization runs, their scores, and a project's results."""
