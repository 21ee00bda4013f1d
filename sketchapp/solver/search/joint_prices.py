"""What a joint earns by its place on its face, and pays for its kind and for going against the user."""

from math import exp, log

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.solver import priors


def centring(corners: Floats, error: float, hole: tuple[int, ...], host: tuple[int, ...]) -> float:
    """Evidence from a hole being in the middle of its face, along either axis."""
    spread, gains = 1.2 * error + 0.001, []
    for along in corners.T.tolist():
        inner, outer = [along[vertex] for vertex in hole], [along[vertex] for vertex in host]
        before, after = min(inner) - min(outer), max(outer) - max(inner)
        gains.append(log(max(before + after, 1e-6) / (2.5 * spread)) - ((before - after) / 2 / spread) ** 2 / 2)
    _, second, best = sorted(gains)
    return max(0, best - priors.CENTRED, best + second - priors.CENTRED)


def kind_price(is_boss: bool, earlier: tuple[bool, ...]) -> float:
    """Of one more boss or pocket, by Pólya's urn: a part that has some of one kind is likely to have more."""
    first = exp(-priors.BOSS * is_boss) / (1 + exp(-priors.BOSS))
    return -log((first + earlier.count(is_boss)) / (1 + len(earlier)))


def disobedience(joints: list[Fact], vertices: set[int], hints: Hints) -> float:
    """The price of the user's hints, about the piece with these vertices, that its joints break."""

    def holds(fact: Fact) -> bool:
        named = list(map(set, fact.parts))
        if len(named) == 1:
            return any(joint.kind == fact.kind for joint in joints)
        return any(joint.kind == fact.kind and named == list(map(set, joint.parts)) for joint in joints)

    def concerns(fact: Fact) -> bool:
        return fact.kind in (Kind.POCKET, Kind.BOSS) and fact.parts[0][0] in vertices

    broken = [fact for fact in hints.required if concerns(fact) and not holds(fact)]
    return priors.DISOBEYS * (len(broken) + sum(concerns(fact) and holds(fact) for fact in hints.vetoed))
