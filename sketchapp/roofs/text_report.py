"""A study's scores as plain text, for terminals and notebooks."""

from collections.abc import Sequence

from sketchapp.roofs.explanation import Explanation
from sketchapp.roofs.paired import comparisons
from sketchapp.roofs.remedies.trial import Half, RemedyTrial
from sketchapp.roofs.report import MEASURES, RANKING_TITLES, group_of, remarks, scene_notes, summaries
from sketchapp.roofs.results import Grouping, Loss, SceneRow, abridged
from sketchapp.roofs.study import Study
from sketchapp.roofs.totals import totals_of

Scenes = Sequence[Sequence[SceneRow]]


def table_as_text(study: Study, listed: Scenes, columns: Sequence[str] = (), most: int | None = None) -> str:
    names, columns = list(study.submissions) or [""], columns or study.columns
    titles = [
        f"{MEASURES[key].title} {name}" if len(names) > 1 else MEASURES[key].title for key in columns for name in names
    ]
    table, group = [["Scene", *titles, "Notes"]], None
    is_grouped = (groups := [group_of(rows[0]) for rows in listed]) == sorted(groups)
    for rows in listed[:most]:
        if group not in (None, group := group_of(rows[0])) and is_grouped:
            table.append([""] * len(table[0]))
        values = (MEASURES[key].text(row.values.get(key)) for key in columns for row in rows)
        table.append([rows[0].id, *values, scene_notes(rows)])
    return aligned(table) + (f"\nand {len(listed) - most:,} more" if most and len(listed) > most else "")


def totals_as_text(study: Study, scenes: Scenes, *, building3d: bool = False) -> str:
    """Returns the totals, unless they would only repeat a single scene's row."""
    conventions = study.conventions
    sections = totals_of(summaries(scenes), comparisons(scenes, conventions.ranking), conventions)
    wanted = [each for each in sections if (building3d if each.is_pooled else len(scenes) > 1)]
    tables = ([[each.title, *each.submissions, ""], *([*line, ""] for line in each.lines)] for each in wanted)
    return "\n\n".join(map(aligned, tables))


def notices_as_text(study: Study, scenes: Scenes) -> str:
    notices = [f"Assumed: {study.conventions}.", *study.notices()]
    notices += [remark for name, summary in summaries(scenes).items() for remark in remarks(name, summary)]
    return "\n".join(map(_printable, notices))


def losses_as_text(submission: str, losses: Sequence[Loss], ranking: str) -> str:
    if not losses:
        return _printable(f"{submission} loses nothing.")
    table = []
    for grouping in Grouping:
        table += [[""] * 5, [f"By {grouping}", "Gives back", "Costs", "Scenes", "Most of all"]]
        table += [
            [loss.name, f"{loss.gain:z.4f}", f"{loss.cost:z.4f}", f"{len(loss.scenes):,}", abridged([*loss.scenes][:3])]
            for loss in losses
            if loss.grouping is grouping
        ]
    title = f"What {submission} loses, and the {RANKING_TITLES[ranking]} that mending each alone would give back"
    return f"{_printable(title)}\n{aligned(table)}"


def trials_as_text(submission: str, trials: Sequence[RemedyTrial]) -> str:
    """Returns the remedies' table, with a line for each half. Only the held-out one says what to expect elsewhere."""
    title = f"Remedies for {submission}, in {RANKING_TITLES[trials[0].ranking]}"
    table = [["Remedy", "Scenes", "Before", "After", "Wins", "Losses", "95% interval of the mean change", ""]]
    for trial in trials:
        name = "then " * bool(trial.earlier) + str(trial.step) + " (oracle)" * trial.is_oracle
        for half in (Half.HELD_OUT, Half.TUNING) if trial.is_tuned else (Half.ALL,):
            if outcome := trial.outcome(half):
                paired, scores = outcome.paired, (f"{outcome.before:.4f}", f"{outcome.after:.4f}")
                counts = f"{paired.wins:,}", f"{paired.losses:,}"
                note = f"{half}: {paired.verdict}" if half is not Half.TUNING else half.value
                table.append([name, f"{outcome.scenes:,}", *scores, *counts, paired.interval_text, note])
                name = ""
    return f"{_printable(title)}\n\n{aligned(table)}"


def costs_as_text(explanation: Explanation) -> str:
    """Returns each term of one scene's scores with the part that is most to blame, then how to mend its blunders."""
    row, table = explanation.row, []
    accounts = {"HSS lost": explanation.hss, "WED": explanation.stages[-1]} if explanation.hss else {}
    for title, account in list(accounts.items())[:: -1 if explanation.conventions.ranking == "wed" else 1]:
        table.append([f"{title} in {row.id}", f"{account.total:.3f}", ""])
        for term in account.terms:
            worst = max(term.blamed(), key=lambda blamed: blamed[1], default=None)
            blame = f"most by {explanation.describe(worst[0]).lower()}: {worst[1]:.3f}" if worst else ""
            table.append([f"  {term.name}", f"{term.total:.3f}", blame])
    mends = [f"{mend.blunder.capitalize()}: {mend.advice} {mend.outcome}" for mend in row.mends]
    return "\n".join([aligned(table), *mends] if table else mends)


def aligned(table: Sequence[Sequence[str]]) -> str:
    """Returns the table padded into columns. The first and last are text, and those between are numbers."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = (
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:-1]), row[-1]]).rstrip()
        for row in table
    )
    return "\n".join(map(_printable, lines))


def _printable(text: str) -> str:
    """Names come from other people's files, and must not steer the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else "?" for letter in text)
