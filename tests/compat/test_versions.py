"""What decides a result is in the saved state, also once an older one is loaded."""

import dataclasses
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from core.results import TEXTS, everything

import spacy_argmine
from spacy_argmine import lang

HERE = Path(__file__).parent
# Over twelve units, so that the thesis is also told by its place, and may be restated.
ESSAY = "\n".join(TEXTS["zh"] * 4)


def state(nlp, name="adu_stance_classifier"):
    return nlp.get_pipe(name).model.attrs["estimator"].state


def stored(archive, folder):
    shutil.unpack_archive(HERE / archive, folder)
    return spacy.load(folder)


@pytest.fixture
def other_profile(monkeypatch):
    def change():
        weights = {"restatement_weight": 0.9, "layout_weight": 0.1}
        profile = dataclasses.replace(lang.get_profile("zh"), **weights)
        monkeypatch.setitem(lang._profiles, "zh", profile)

    return change


def test_results_follow_the_state_and_not_the_profile(other_profile):
    nlp = spacy_argmine.load("zh")
    expected = everything(nlp(ESSAY))
    other_profile()
    assert everything(nlp(ESSAY)) == expected
    for weight in "restatement_weight", "layout_weight":
        state(nlp)["decisions"][weight] = 0.3
        assert expected != (expected := everything(nlp(ESSAY)))


@pytest.mark.parametrize(("code", "weights"), [("zh", [0.05, 0.75]), ("ru", [1, 0])])
def test_format_2_gets_the_weights_that_it_ran_with(
    code, weights, tmp_path, other_profile
):
    other_profile()
    decisions = state(stored(f"v2/{code}_default.tar.xz", tmp_path))["decisions"]
    assert [decisions["restatement_weight"], decisions["layout_weight"]] == weights


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("ru", "adu_stance_classifier"),
        ("ru", "argument_linker"),
        ("zh", "paragraph_arg_scorer"),
    ],
)
def test_the_version_is_found_and_saved(version, code, name, tmp_path):
    nlp = stored(f"v{version}/{code}_default.tar.xz", tmp_path / "old")
    nlp.to_disk(tmp_path / "new")
    again = spacy.load(tmp_path / "new")
    assert state(nlp, name)["version"] == state(again, name)["version"] == version


@pytest.mark.parametrize("code", ["ru", "zh"])
def test_bundled_weights_need_no_migration(code):
    folder = lang.get_profile(code).folder / "weights"
    for name in "stance", "linker", "segmenter", *(["paragraph"] * (code == "zh")):
        paths = list(folder.glob(f"{name}*.msgpack"))
        assert paths
        for path in paths:
            model = srsly.msgpack_loads(srsly.read_msgpack(path)["model"])
            assert srsly.msgpack_loads(model["attrs"][0]["estimator"])["version"] == 2


def test_a_state_of_a_later_release_is_refused():
    nlp = spacy_argmine.load("ru")
    state(nlp)["version"] += 1
    with pytest.raises(ValueError, match="stance model has version.*Upgrade"):
        spacy_argmine.load("ru").from_bytes(nlp.to_bytes())
