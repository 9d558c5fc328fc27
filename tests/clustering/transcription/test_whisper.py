"""Whisper's parts, each against a plain account of what it should do."""

import json
import shutil
from concurrent.futures import CancelledError
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from clustering.errors import ModelError, OptionError
from clustering.transcription.checkpoints import PINNED, Checkpoint
from clustering.transcription.languages import LANGUAGES, language_code
from clustering.transcription.whisper.attention import attend_to_sound, attend_to_text
from clustering.transcription.whisper.network import Whisper, load_whisper
from clustering.transcription.whisper.search import first_impressions


@pytest.fixture(scope="module")
def whisper(tiny_whisper):
    return load_whisper(Checkpoint(tiny_whisper).fetch())


@pytest.fixture
def snapshot(tiny_whisper):
    """The folder of the files as the hub has them."""
    names = ["config.json", "vocab.json", "added_tokens.json", "model.safetensors"]
    return Path([hf_hub_download(tiny_whisper, name, revision=PINNED[tiny_whisper][0]) for name in names][-1]).parent


def test_attention_to_sound():
    rng = np.random.default_rng(0)
    memory, queries = rng.integers(0, 256, (256, 50), np.uint8), rng.normal(size=(3, 128)).astype(np.float32)
    steps, means = rng.random((2, 256), np.float32) / 20
    focus, out = np.zeros((3, 50), np.float32), np.empty_like(queries)
    attend_to_sound(queries, memory, steps, means, np.array([False, True]), focus, out)
    keys, values = ((memory - 128.0) * steps[:, None] + means[:, None]).reshape(2, 2, 64, 50)
    weights = softmax(np.einsum("rhf,hft->rht", queries.reshape(3, 2, 64), keys) / 8, axis=2)
    assert np.allclose(out, np.einsum("rht,hft->rhf", weights, values).reshape(3, 128), atol=2e-3)
    assert np.allclose(focus, weights[:, 1], atol=1e-4)


def test_attention_to_text_sees_only_its_own_history():
    projected = np.random.default_rng(0).normal(size=(3, 3, 2, 64)).astype(np.float32)
    histories, positions = np.array([[0, 0], [0, 1], [0, 2]], np.int32), np.array([0, 1, 1])
    out = attend_to_text(projected, projected[:, 1:].copy(), histories, positions)
    weights = softmax(np.einsum("hf,thf->ht", projected[2, 0], projected[[0, 2], 1]) / 8, axis=1)
    assert np.allclose(out[2], np.einsum("ht,thf->hf", weights, projected[[0, 2], 2]).ravel(), atol=1e-3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" Well, it's 10:30 - isn't it ?", ["Well,", "it's", "10:30", "isn't", "it ?"]),
        (" Größe привет 안녕 세상", ["Größe", "привет", "안녕", "세상"]),
        ("龘，鑫。", ["龘，", "鑫。"]),
        (" [MUSIC PLAYING] So (laughs) yes ♪ la la ♪", ["So", "yes"]),
    ],
)
def test_tokens_make_words(whisper, text, words):
    tokens = whisper.vocabulary.encode(text)
    assert whisper.vocabulary.decode(tokens) == text
    assert [whisper.vocabulary.decode(tokens[a:b]).strip() for a, b in whisper.vocabulary.word_spans(tokens)] == words


def test_languages(whisper):
    assert set(LANGUAGES) - set(whisper.vocabulary.languages) == {"yue"}  # which came with large-v3
    assert [language_code(text) for text in ("DE", "pt-BR", " french", "nb")] == ["de", "pt", "fr", "no"]
    with pytest.raises(OptionError, match="Klingon"):
        language_code("Klingon")


def test_a_folder_with_split_bfloat16_weights_and_the_older_vocabulary(whisper, snapshot, bare_machine, tmp_path):
    (folder := tmp_path / "tuned").mkdir()
    for name in "config.json", "vocab.json", "added_tokens.json":
        shutil.copy(snapshot / name, folder)
    tensors = load_file(snapshot / "model.safetensors")
    files = {key: f"model-0000{1 + ('decoder' in key)}-of-00002.safetensors" for key in tensors}
    for file in set(files.values()):
        save_file({key: tensors[key].astype(ml_dtypes.bfloat16) for key in files if files[key] == file}, folder / file)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    checkpoint = Checkpoint(str(folder))
    assert (checkpoint.find(), checkpoint.download_bytes()) == (None, 0)
    sound = np.sin(np.arange(16_000, dtype=np.float32) ** 1.1)
    own, original = (first_impressions(one, [one.encode(sound)]) for one in (Whisper(checkpoint.fetch()), whisper))
    assert np.allclose(own, original, atol=0.1)
    assert checkpoint.find()
    (folder / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match="another kind of model"):
        checkpoint.fetch()


def test_a_download_reports_its_progress_and_can_be_stopped(tiny_whisper, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    checkpoint, seen = Checkpoint(tiny_whisper), []

    def stop_early(fraction):
        seen.append(fraction)
        if fraction > 0.1:
            raise CancelledError

    assert checkpoint.download_bytes() // 10**6 == 154
    with pytest.raises((CancelledError, ModelError)) as stopped:
        checkpoint.fetch(stop_early)
    if not seen:
        pytest.skip("needs huggingface.co")
    assert stopped.type is CancelledError
    assert seen == sorted(seen)
    assert 0.1 < seen[-1] < 0.9
    assert checkpoint.find() is None


def test_what_is_missing_says_how_to_get_it(bare_machine, tmp_path):
    with pytest.raises(ModelError, match=r"whisper-small.*diarize models.*DIARIZE_MODELS"):
        Checkpoint().fetch()
    with pytest.raises(ModelError, match="neither a folder nor a name"):
        Checkpoint("../typo").fetch()
    with pytest.raises(ModelError, match=r"not a whole Whisper checkpoint.*config\.json"):
        Checkpoint(str(tmp_path)).fetch()
    with pytest.raises(ModelError, match="damaged"):
        load_whisper(tmp_path)
