"""Builds a wheel that holds nothing under a non-commercial licence.

Its Russian stance classifiers are those of assets/commercial_weights/.

Usage: python scripts/build_commercial.py [FOLDER]
"""

import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
COMMERCIAL_WEIGHTS = ROOT / "assets" / "commercial_weights"
COMMERCIAL_SUFFIX = "_commercial"  # of the names of its Russian pipelines


def copy_for_commercial_use(target: Path) -> None:
    left_out = shutil.ignore_patterns("__pycache__")
    for name in ("spacy_argmine", "configs"):
        shutil.copytree(ROOT / name, target / name, ignore=left_out)
    for name in ("LICENSE", "NOTICE.md", "README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, target)
    russian = target / "spacy_argmine" / "lang" / "ru" / "weights"
    shutil.copytree(COMMERCIAL_WEIGHTS, russian, dirs_exist_ok=True)
    setup = ConfigParser(interpolation=None)
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    setup["metadata"].update(
        description="Argument mining for Chinese and Russian in spaCy, for any use.",
        license="MIT AND CC-BY-SA-4.0",
    )
    with (target / "setup.cfg").open("w", encoding="utf-8") as file:
        setup.write(file)


def main(output: str = "dist/commercial") -> None:
    with TemporaryDirectory() as source:
        copy_for_commercial_use(Path(source))
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--wheel-dir", output, source], check=True)
    print(*Path(output).glob("spacy_argmine-*.whl"))


if __name__ == "__main__":
    main(*sys.argv[1:])
