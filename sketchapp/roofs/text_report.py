"""A study's scores as plain text, for terminals and notebooks."""

from collections.abc import Sequence

from sketchapp.roofs.report import MEASURES, columns_for, group_of, headline, remarks, summaries, worst_first
from sketchapp.roofs.scoring import Row
from sketchapp.roofs.study import Study


def as_text(study: Study, scenes: Sequence[Sequence[Row]], columns: Sequence[str] = ()) -> str:
    """The table of scenes, then the totals and whatever needs attention, which so stay on screen."""
    ranking, totals = study.conventions.ranking, summaries(scenes)
    columns, several = columns or columns_for(study), len(totals) > 1
    titles = [f"{MEASURES[key].title} {name}" if several else MEASURES[key].title for key in columns for name in totals]
    table, group = [["Scene", *titles, "Notes"]], None
    for rows in worst_first(scenes, ranking):
        if group not in (None, group := group_of(rows[0])):
            table.append([""] * len(table[0]))
        values = (MEASURES[key].text(row.values.get(key)) for key in columns for row in rows)
        table.append([rows[0].id, *values, scene_notes(rows)])
    blocks = [aligned(table)]

    headlines = [headline(summary, ranking) for summary in totals.values()]
    if all(headlines):
        lines = [[cells[0][0], *(value for _, value in cells), ""] for cells in zip(*headlines, strict=True)]
        blocks.append(aligned([[f"{len(scenes):,} scene{'s' * (len(scenes) > 1)}", *totals, ""], *lines]))
    notices = [f"Assumed: {study.conventions}.", *study.notices()]
    notices += [remark for name, summary in totals.items() for remark in remarks(name, summary)]
    return "\n\n".join([*blocks, "\n".join(map(_printable, notices))])


def scene_notes(rows: Sequence[Row]) -> str:
    return " · ".join(f"{row.submission}: {row.notes}" if len(rows) > 1 else row.notes for row in rows if row.notes)


def aligned(table: Sequence[Sequence[str]]) -> str:
    """The first and last columns are text, and those between are numbers."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = (
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:-1]), row[-1]]).rstrip()
        for row in table
    )
    return "\n".join(map(_printable, lines))


def _printable(text: str) -> str:
    """Names come from other people's files, and must not steer the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else "?" for letter in text)
