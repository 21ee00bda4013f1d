"""The user's own presets: each is a file of weights in the profile's folder."""

from contextlib import suppress
from itertools import count

from sketchapp.formats.weights_json import read_weights, write_weights
from sketchapp.gui.shell.profile import Profile
from sketchapp.hillclimb.settings import Weights


def saved_presets(profile: Profile) -> dict[str, Weights]:
    presets = {}
    for path in sorted(profile.presets_folder.glob("*.json")):
        with suppress(ValueError, OSError):  # loading it in the Lab says what is wrong with it
            presets[path.stem] = read_weights(path)
    return presets


def keep_preset(profile: Profile, name: str, weights: Weights) -> str:
    """Save the weights as a preset, and return its name, which gains a number if other weights have that one."""
    profile.presets_folder.mkdir(parents=True, exist_ok=True)
    saved = saved_presets(profile)
    paths = (profile.presets_folder / (f"{name} ({k}).json" if k > 1 else f"{name}.json") for k in count(1))
    path = next(path for path in paths if not path.exists() or saved.get(path.stem) == weights)
    write_weights(weights, path)
    return path.stem
