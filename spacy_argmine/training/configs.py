"""The configs for `spacy train` that the package ships."""

from importlib.resources import files


def config_text(name: str) -> str:
    configs = {
        path.name.removesuffix(".cfg"): path
        for path in files("spacy_argmine.configs").iterdir()
        if path.name.endswith(".cfg")
    }
    if (path := configs.get(name.removesuffix(".cfg"))) is None:
        raise ValueError(
            f"No config '{name}'. There are: {', '.join(sorted(configs))}."
        )
    return path.read_text(encoding="utf-8")
