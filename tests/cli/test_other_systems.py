import errno
import os

import pytest

from sketchapp import cli
from sketchapp.cli.output import say
from sketchapp.formats.drawing_json import write_drawing
from sketchapp.gui.sketch.examples import examples


def test_wildcards_are_expanded_where_the_shell_leaves_them(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(cli, "SHELL_EXPANDS", False)
    (folder := tmp_path / "parts [old]").mkdir()
    for name in ("a.json", "b.json"):
        write_drawing(examples()[1].document, folder / name)
    assert cli.run(["inflate", str(folder / "*.json"), "-o", str(tmp_path / "out"), "--format", "json"]) == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.json", "b.json"]
    assert cli.run(["inflate", str(folder / "*.svg"), "-o", str(tmp_path / "none.json")]) == 2
    assert "*.svg" in capsys.readouterr().err


def test_a_pipe_that_closes_with_einval_is_let_go_but_a_full_disk_is_not(monkeypatch, tmp_path):
    def failing(number):
        def flush():
            monkeypatch.undo()
            raise OSError(number, os.strerror(number))

        monkeypatch.setattr(stream, "flush", flush)
        return stream

    with (tmp_path / "out").open("w") as stream:
        say("lost", failing(errno.EINVAL))
        with pytest.raises(OSError, match="space"):
            say("kept", failing(errno.ENOSPC))
