from analyze.conftest import in_tmp_path  # noqa: F401  (a fixture)
