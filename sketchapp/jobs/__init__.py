"""Running long work: cancelling, progress and spreading over cores."""
