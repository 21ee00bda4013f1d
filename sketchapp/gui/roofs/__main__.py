"""The window that `sketchapp.inspect` opens. Its caller leaves the request on standard input."""

import pickle
import sys

from sketchapp.gui.launch import launch

if __name__ == "__main__":
    sys.exit(launch([], pickle.load(sys.stdin.buffer)))
