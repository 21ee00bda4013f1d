"""The window that `sketchapp.inspect` opens. Its caller leaves the request on standard input."""

import pickle
import sys

from sketchapp.gui.launch import launch
from sketchapp.gui.roofs.tasks import Request

if __name__ == "__main__":
    sys.exit(launch([], Request(*pickle.load(sys.stdin.buffer))))
