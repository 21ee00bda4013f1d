import re
from pathlib import Path


def test_the_examples_run_as_written(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert {"box.obj", "house.json", "house-solid.json"} <= {path.name for path in tmp_path.iterdir()}
