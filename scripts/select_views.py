"""Select the views that ship in `resources/objects`, for each object that has none."""

from sketchapp.learn.objects import SHIPPED, read_objects
from sketchapp.learn.views import selected_samples


def main():
    for selector in ("fixed", "adaptive"):
        for share in selected_samples(read_objects([], shipped=True).objects, selector, "full", SHIPPED):
            print(f"{selector}: {share:.0%}", flush=True)


if __name__ == "__main__":
    main()
