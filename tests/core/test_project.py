"""The project's workflow, and what its bundled weights must reach."""

import shlex
import zlib
from hashlib import md5
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
import srsly

import spacy_argmine
from scripts.build_commercial import COMMERCIAL_WEIGHTS
from scripts.data import check_assets, corpora
from scripts.data.real_texts import SOURCES, graph_of, label_rows
from scripts.evaluate.essays import essay_scores, read_essays
from scripts.evaluate.protocols import annotate
from scripts.evaluate.real_text import document_scores
from scripts.evaluate.zh_2023 import newspaper_scores
from scripts.train.bundle import weights_metas
from spacy_argmine.lang.profile import Profile
from spacy_argmine.pipeline import defaults
from spacy_argmine.report.accuracy import measured

ROOT = Path(__file__).parents[2]
PROJECT = srsly.read_yaml(ROOT / "project.yml")


def published(name):
    return srsly.read_json(ROOT / "metrics" / f"{name}.json")


def test_every_command_names_a_module_or_file_that_exists():
    commands = {command["name"]: command for command in PROJECT["commands"]}
    assert {step for steps in PROJECT["workflows"].values() for step in steps} <= set(
        commands
    )
    for line in (line for command in commands.values() for line in command["script"]):
        _, first, *rest = shlex.split(line)
        assert find_spec(rest[0]) if first == "-m" else (ROOT / first).is_file(), line
        assert all((ROOT / w).is_file() for w in rest if w.startswith("configs/")), line


def test_the_checksums_are_those_of_the_corpora(corpora_dir):
    paths = {corpora_dir / Path(a["dest"]).name: a for a in PROJECT["assets"]}
    found = {path: asset for path, asset in paths.items() if path.is_file()}
    assert len(found) >= 16
    for path, asset in found.items():
        assert md5(path.read_bytes()).hexdigest() == asset["checksum"]


def test_every_source_of_real_text_is_an_asset_and_allows_commercial_use():
    urls = {Path(asset["dest"]).stem: asset["url"] for asset in PROJECT["assets"]}
    for lang, sources in SOURCES.items():
        labelled = {row["doc"].partition("/")[0] for row in label_rows(lang)}
        assert labelled == {source.name for source in sources}
        for source in sources:
            assert urls[source.name].endswith(
                f"{source.repository}/archive/{source.commit}.zip"
            )
            assert "NC" not in source.terms and "ND" not in source.terms


def test_the_weights_credit_their_sources():
    for folder, meta in weights_metas().items():
        assert srsly.read_json(folder / "meta.json") == meta, "run write_metas"


def test_a_pipeline_with_topics_credits_their_sources_too(zh, monkeypatch):
    monkeypatch.setattr(defaults, "download_topic_models", lambda: None)
    meta = spacy_argmine.load("zh", topics={"a": "桥"}).meta
    own = zh.meta["sources"]
    assert meta["sources"][: len(own)] == own
    added = [source["author"] for source in meta["sources"][len(own) :]]
    assert {"IBM", "Russian Wikinews contributors"} <= set(added)
    assert "spacy_argmine" not in added
    assert meta["requirements"] == [
        f"spacy-argmine[transformers]>={spacy_argmine.__version__}"
    ]


def test_the_commercial_weights_have_their_own_name_and_figures(monkeypatch):
    meta = srsly.read_json(COMMERCIAL_WEIGHTS / "meta.json")
    monkeypatch.setattr(Profile, "weights_meta", lambda self: meta)
    name = spacy_argmine.load("ru").meta["name"]
    assert name == "argmine_sm_commercial"
    expected = published("ru_commercial")["efficiency"]["test"]["thesis"]["first"]
    assert measured()[f"ru_{name}"]["thesis_first"] == pytest.approx(expected)


def test_a_source_is_unpacked(tmp_path):
    source = next(s for s in SOURCES["ru"] if s.path)
    with ZipFile(tmp_path / f"{source.name}.zip", "w") as archive:
        archive.writestr(f"repository-commit/{source.path}/a.txt", "text")
    srsly.write_yaml(
        tmp_path / "project.yml", {"assets": [{"dest": f"{source.name}.zip"}]}
    )
    assert check_assets.faults(tmp_path) == []
    assert (tmp_path / source.name / "a.txt").read_text() == "text"


@pytest.mark.parametrize("lang", SOURCES)
def test_the_labels_of_real_text_make_sound_graphs(lang):
    for row in label_rows(lang)[::10]:
        graph = graph_of(row, "x" * row["units"][-1][1])
        graph.check()
        assert graph.scheme_faults() == []


def test_a_missing_or_damaged_asset_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checksum = md5(b"whole").hexdigest()
    assets = [{"dest": name, "checksum": checksum} for name in ("good", "cut", "gone")]
    srsly.write_yaml("project.yml", {"assets": assets})
    Path("good").write_bytes(b"whole")
    Path("cut").write_bytes(b"who")
    with pytest.raises(
        SystemExit, match="^cut is damaged.*\ngone is missing.*\n.*assets"
    ):
        check_assets.main()


def test_the_weights_leave_the_wheel_under_30_mb():
    paths = (ROOT / "spacy_argmine").rglob("*.msgpack")
    assert 0 < sum(len(zlib.compress(path.read_bytes(), 1)) for path in paths) < 28e6


def test_the_native_russian_figures_are_those_of_the_bundled_weights(
    ru, corpora_dir, monkeypatch
):
    monkeypatch.chdir(ROOT)
    docs = corpora.native(ru, "dev", corpora_dir)
    scores = document_scores(annotate(ru, docs, gold_units=False))
    expected = published("ru_real")["efficiency"]["dev"]
    assert scores["thesis"] == pytest.approx(expected["thesis"])
    for key in ("macro_f", "reports_given_a_thesis"):
        assert scores[key] == pytest.approx(expected[key], abs=0.005)


def test_the_chinese_figures_are_those_of_the_bundled_weights(zh, eval_dir):
    scores = newspaper_scores(zh, eval_dir / "zh_2023.jsonl")
    for key in ("macro_f", "auc"):
        expected = published("zh_2023")["efficiency"][key]
        assert scores[key] == pytest.approx(expected, abs=0.005)
    essays = read_essays(zh, eval_dir / "zh_essays.jsonl")
    scores = essay_scores(annotate(zh, essays, gold_units=False))
    expected = published("zh_essays")["efficiency"]
    assert scores["thesis"] == pytest.approx(expected["thesis"])
    assert scores["main_idea_f"] == pytest.approx(expected["main_idea_f"], abs=0.005)
