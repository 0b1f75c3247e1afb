"""Makes trained pipelines the bundled weights, and saves the default pipelines."""

from pathlib import Path
from typing import Any

import spacy

from ..pipeline.base import WEIGHTS_DIR
from ..pipeline.defaults import COMPONENTS, load

TRAINING = Path("training")


def main() -> None:
    for lang in COMPONENTS:
        pipe: Any
        for _, pipe in spacy.load(TRAINING / lang / "model-last").pipeline:
            path = WEIGHTS_DIR / f"{lang}_{pipe.model.attrs['bundled']}.msgpack"
            print(f"{path.name}: {path.write_bytes(pipe.to_bytes()):,} bytes")
        load(lang).to_disk(TRAINING / f"{lang}_argmine_sm")


if __name__ == "__main__":
    main()
