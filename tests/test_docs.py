"""The manual's examples run, its command lines parse, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from sketchapp.cli import application
from sketchapp.formats.drawing_json import decode

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
# What shows that a page's examples did their work: files that they write, or the start of what they print.
WRITES = {"python": {"box.obj", "house.json", "house-solid.json"}, "parts": {"enclosure.step", "enclosure.json"}}
PRINTS = {"roof-prediction": "simulated-1-00000", "python": "exact 6 True"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_python_examples_run_as_written(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert WRITES.get(page.stem, set()) <= {path.name for path in tmp_path.iterdir()}
    assert capsys.readouterr().out.startswith(PRINTS.get(page.stem, ""))


def test_the_example_of_a_drawing_file_opens():
    assert len(decode(blocks(ROOT / "docs" / "file-format.md", "json")[0].encode()).lines) == 6


def test_command_lines_name_real_commands_and_options():
    lines = re.findall(r"^(?:    )?sketchapp ([^>\n]*)", "\n".join(PAGES.values()).replace("\\\n", ""), re.MULTILINE)
    assert len(lines) > 10
    for line in lines:
        application().parse_args(shlex.split(line, comments=True), exit_on_error=False)


def test_links_lead_somewhere():
    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken
