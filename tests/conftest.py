import os
from pathlib import Path

import pytest

import spacy_argmine

ROOT = Path(__file__).parents[1]


def shared_folder(name):
    folder = (
        Path(os.environ.get("ARGMINE_DATA", ROOT.parent / "shared" / "data")) / name
    )
    return folder if folder.is_dir() else None


@pytest.fixture(scope="session")
def corpora_dir():
    """The folder of the outside corpora. Tests that need it skip without it."""
    folder = shared_folder("corpora") or ROOT / "assets" / "corpora"
    if not (folder / "LCMC_B.XML").exists():
        pytest.skip("the corpora are not here; run `spacy project assets`")
    return folder


@pytest.fixture(scope="session")
def eval_dir():
    return shared_folder("eval") or pytest.skip("the evaluation files are not here")


@pytest.fixture(scope="session")
def ru():
    return spacy_argmine.load("ru")


@pytest.fixture(scope="session")
def zh():
    return spacy_argmine.load("zh")


@pytest.fixture(params=["ru", "zh"])
def nlp(request):
    return request.getfixturevalue(request.param)
