"""Select the views that ship in `resources/objects`, for each object that has none: `select_views.py [full|coarse]`."""

import sys

from sketchapp.learn.objects import SHIPPED, read_objects
from sketchapp.learn.views import selected_samples


def main(search="full"):
    for selector in ("fixed", "adaptive"):
        for share in selected_samples(read_objects([], shipped=True).objects, selector, search, SHIPPED):
            print(f"{selector}: {share:.0%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
