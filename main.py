"""Open Sketchapp from a checkout: the same as the `sketchapp` command."""

from sketchapp.cli import main

if __name__ == "__main__":
    main()
