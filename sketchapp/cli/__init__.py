"""The `sketchapp` command. Each subcommand has a file of its own, which is imported only when it is called."""

import atexit
import gc
import glob
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

from cyclopts import App, CycloptsError, MissingArgumentError, Parameter

from sketchapp.cli.output import BAD_INPUT, INTERRUPTED, complain
from sketchapp.cli.window import open_window

# A command is the function of its own name in the file of its own name, and returns its exit status.
COMMANDS = {
    "inflate": "Turn drawings into solids, with no window.",
    "learn": "Learn the hill climb's weights from known solids.",
    "tables": "Reproduce the tables of the thesis that the hill climb comes from.",
    "score": "Score roof predictions against the truth, with no window.",
    "predict": "Predict roof wireframes, and write a submission.",
    "simulate": "Write simulated roof scenes.",
    "ablate": "Compare roof predictors, as Tables 1 and 2 of Rozumnyi's paper do.",
}
SHELL_EXPANDS = sys.platform != "win32"


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in COMMANDS:
        # Imported objects live for ever. Searching them for garbage, as they arrive and again at exit, would take a
        # quarter of a short command's time. The window keeps the usual threshold, for its shorter pauses.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):  # a console that has no × or Ø should not fail the command
        sys.stdout.reconfigure(errors="replace")
    sys.exit(run(arguments))


def application() -> App:
    app = App(
        name="sketchapp",
        help="Draw a solid as a line drawing and get a 3D model. With no command, opens the window.",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    app.default(open_window)
    for name, summary in COMMANDS.items():
        app.command(f"{__name__}.{name}:{name}", name=name, help=summary)
    return app


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not SHELL_EXPANDS:
        words = [name for word in words for name in _expanded(word)]
    try:
        return application()(_checked(words), exit_on_error=False, print_error=False) or 0
    except BaseException as error:
        if _is_an_interruption(error):
            return INTERRUPTED
        if not isinstance(error, CycloptsError | ValueError | OSError):
            raise
        complain(_plainly(error))
        return BAD_INPUT


def _expanded(word: str) -> list[str]:
    """The files that * and ? match, or else the word itself. Square brackets are part of a name."""
    if word.startswith("-") or not {"*", "?"} & set(word):
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207 - Path.glob takes no absolute pattern


def _checked(words: list[str]) -> list[str]:
    """The words to parse. Raises ValueError if the first is neither a command nor a file to open."""
    if not words or words[0] in COMMANDS or words[0].startswith("-") or Path(words[0]).exists():
        return words
    if words[0] == "help":
        return [*words[1:], "--help"]
    guesses = "".join(f". Did you mean {name}?" for name in get_close_matches(words[0].lower(), COMMANDS, 1, 0.7))
    raise ValueError(f"{words[0]}: there is no such file or command{guesses}")


def _is_an_interruption(error: BaseException | None) -> bool:
    """Whether Ctrl+C caused the error, which compiled libraries turn into errors of their own."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_an_interruption(error.__cause__))


def _plainly(error: Exception) -> Exception | str:
    if isinstance(error, MissingArgumentError) and error.argument and "-o" in error.argument.names:
        return "name the file to write, after -o"
    return error
