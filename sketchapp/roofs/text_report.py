"""A study's scores as plain text, for terminals and notebooks."""

from collections.abc import Sequence

from sketchapp.roofs.explanation import Explanation
from sketchapp.roofs.report import (
    MEASURES,
    columns_for,
    group_of,
    headline,
    remarks,
    scene_notes,
    summaries,
    worst_first,
)
from sketchapp.roofs.results import Row
from sketchapp.roofs.study import Study


def as_text(study: Study, scenes: Sequence[Sequence[Row]], columns: Sequence[str] = (), most: int | None = None) -> str:
    """The table of scenes, then the totals and whatever needs attention, which so stay on screen."""
    ranking, totals = study.conventions.ranking, summaries(scenes)
    columns, several = columns or columns_for(study), len(totals) > 1
    titles = [f"{MEASURES[key].title} {name}" if several else MEASURES[key].title for key in columns for name in totals]
    table, group = [["Scene", *titles, "Notes"]], None
    for rows in worst_first(scenes, ranking)[:most]:
        if group not in (None, group := group_of(rows[0])):
            table.append([""] * len(table[0]))
        values = (MEASURES[key].text(row.values.get(key)) for key in columns for row in rows)
        table.append([rows[0].id, *values, scene_notes(rows)])
    blocks = [aligned(table) + (f"\nand {len(scenes) - most:,} more" if most and len(scenes) > most else "")]

    headlines = [headline(summary, ranking) for summary in totals.values()]
    if all(headlines) and len(scenes) > 1:
        lines = [[cells[0][0], *(value for _, value in cells), ""] for cells in zip(*headlines, strict=True)]
        blocks.append(aligned([[f"{len(scenes):,} scenes", *totals, ""], *lines]))
    notices = [f"Assumed: {study.conventions}.", *study.notices()]
    notices += [remark for name, summary in totals.items() for remark in remarks(name, summary)]
    return "\n\n".join([*blocks, "\n".join(map(_printable, notices))])


def costs_as_text(explanation: Explanation) -> str:
    """Each term of one scene's scores with the part that is most to blame, then how to mend its blunders."""
    row, table = explanation.row, []
    accounts = {"HSS lost": explanation.hss, "WED": explanation.stages[-1]} if explanation.hss else {}
    for title, account in accounts.items():
        table.append([f"{title} in {row.id}", f"{account.total:.3f}", ""])
        for term in account.terms:
            worst = max(term.blamed(), key=lambda blamed: blamed[1], default=None)
            blame = f"most by {explanation.describe(worst[0]).lower()}: {worst[1]:.3f}" if worst else ""
            table.append([f"  {term.name}", f"{term.total:.3f}", blame])
    mends = [f"{mend.blunder.capitalize()}: {mend.advice} {mend.outcome}" for mend in row.mends]
    return "\n".join([aligned(table), *mends] if table else mends)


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
