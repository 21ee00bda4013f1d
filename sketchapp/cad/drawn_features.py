"""The holes and bosses that are drawn on a flat-faced solid, as ordinary features of its history."""

from contextlib import suppress
from typing import TypeGuard

from msgspec.structs import replace

from sketchapp.geometry.design import Design, Item, Size
from sketchapp.geometry.drawn import Drawn, DrawnSize
from sketchapp.geometry.features import Boss, Feature, Hole, Hollow
from sketchapp.geometry.solid import Solid

GUESSES = ("countersink", "depth", "diameter")


def is_drawn(item: Item | None) -> TypeGuard[Hole | Boss]:
    return isinstance(item, Hole | Boss) and item.drawn


def with_drawn_features(design: Design, placed: Solid) -> Design:
    """Returns the design with a hole or a boss for each that the placed solid's drawing shows, and for no other.

    One that it has already keeps its place in the history and what was typed for it. A new one goes after any hollow.
    """
    steps = {step.name: step for step in placed.drawn if step.mouth}
    if not steps and not any(map(is_drawn, design.items)):
        return design
    typed = {(size.of, size.name): size.value for size in design.of_kind(Size)}
    alike = {
        size: typed[key]
        for name, step in steps.items()
        for size in step.measures
        if (key := (name, size.name)) in typed
    }
    holes = {}
    for name, step in steps.items():
        with suppress(ValueError):  # it is under a thousandth of a millimetre
            holes[name] = _hole(step, typed, alike)
    items: list[Item] = []
    for item in design.items:
        if isinstance(item, Hole | Boss) and item.name in holes:
            items.append(_refreshed(item, holes.pop(item.name)))
        elif not is_drawn(item):
            holes.pop(item.name if isinstance(item, Feature) else "", None)
            items.append(item)
    needing = [k for k, item in enumerate(items) if isinstance(item, Feature) and item.needs & holes.keys()]
    after = [k + 1 for k, item in enumerate(items) if isinstance(item, Hollow) or is_drawn(item)]
    place = min([max(after, default=0), *needing])
    return replace(design, items=(*items[:place], *holes.values(), *items[place:]))


def with_typed_diameters(design: Design, before: Design) -> Design:
    """Returns the design with a dimension for each drawn diameter that has been typed since `before`."""
    earlier = {hole.name: hole for hole in filter(is_drawn, before.items)}
    for hole in filter(is_drawn, design.items):
        was = earlier.get(hole.name)
        if was and "diameter" not in hole.guessed and ("diameter" in was.guessed or hole.diameter != was.diameter):
            design = design.adding(Size(hole.name, "diameter", hole.diameter))
    return design


def _hole(step: Drawn, typed: dict[tuple[str, str], float], alike: dict[DrawnSize, float]) -> Hole | Boss:
    """Returns the feature. A size that is not typed follows that of a hole which was drawn alike, if that is."""
    sizes = {size.name: typed.get((step.name, size.name)) or alike.get(size, size.value) for size in step.measures}
    guessed = tuple(name for name in GUESSES if name in sizes and (step.name, name) not in typed)
    if step.noun == "boss":
        boss = Boss(step.mouth, sizes["diameter"], sizes["depth"], around=step.around, name=step.name, guessed=guessed)
        return replace(boss, drawn=True)
    head = (sizes["counterbore"], sizes["counterbore depth"]) if "counterbore" in sizes else None
    plain = Hole(step.mouth, sizes["diameter"], sizes.get("depth"), around=step.around, name=step.name, guessed=guessed)
    return replace(plain, countersink=sizes.get("countersink"), counterbore=head, drawn=True)


def _refreshed(kept: Hole | Boss, drawn: Hole | Boss) -> Hole | Boss:
    sizes = {name: getattr(drawn, name) for name in GUESSES if name in kept.guessed or name == "diameter"}
    place = {} if kept.offsets else {"face": drawn.face, "around": drawn.around}
    guessed = ({*kept.guessed} - sizes.keys()) | ({*drawn.guessed} & sizes.keys())
    with suppress(ValueError):  # a typed head is now narrower than the hole
        return replace(kept, **sizes, **place, guessed=guessed, drawn=True)
    return kept
