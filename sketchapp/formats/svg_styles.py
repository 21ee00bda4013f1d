"""The cascade of an SVG's styles: attributes, then its style sheets, then each element's own `style`."""

from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from sketchapp.formats.importing import Refusal

Style = dict[str, str]

INHERITED = {"stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "fill", "fill-opacity", "visibility"}
MARKERS = ("marker-start", "marker-mid", "marker-end")
INHERITED |= {"fill-rule", "clip-rule", "color", *MARKERS}
TRANSFORMS = ("translate", "rotate", "scale", "transform")  # outermost first
PROPERTIES = INHERITED | {
    "display",
    "opacity",
    "clip-path",
    "mask",
    "mask-type",
    "mix-blend-mode",
    "stop-color",
    "stop-opacity",
}
PROPERTIES |= {"transform-origin", "transform-box", *TRANSFORMS}
ATTRIBUTES = PROPERTIES - {"translate", "rotate", "scale"}
MAX_RULES = 5000


def own_styles(root: Element) -> dict[Element, Style]:
    """What is set on each element itself. `@import` and other at-rules are passed over, so nothing is fetched."""
    matcher, styles = _matcher(root), {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        declared = [each for *_, pseudo, declarations in matcher.match(wrapper) if not pseudo for each in declarations]
        declared += _declarations(element.get("style", ""))
        style = {name: value.strip() for name, value in element.items() if name in ATTRIBUTES}
        style |= {name: value for name, value, _ in sorted(declared, key=lambda declaration: declaration[2])}
        styles[element] = {name: value for name, value in style.items() if value != "inherit"}
    return styles


def inherit(parent: Style, own: Style) -> Style:
    return {name: value for name, value in parent.items() if name in INHERITED} | own


def _matcher(root: Element) -> cssselect2.Matcher:
    sheets = " ".join("".join(element.itertext()) for element in root.iterfind(".//{*}style"))
    rules = [rule for rule in tinycss2.parse_stylesheet(sheets) if rule.type == "qualified-rule"]
    if sum(1 + rule.prelude.count(",") for rule in rules) > MAX_RULES:  # "a, b {}" is two
        raise Refusal(f"its style sheets have more than {MAX_RULES:,} rules, the limit")
    matcher = cssselect2.Matcher()
    for rule in rules:
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            continue  # as a browser does
        declarations = _declarations(rule.content)
        for selector in selectors:
            matcher.add_selector(selector, declarations)
    return matcher


def _declarations(block: str | list[object]) -> list[tuple[str, str, bool]]:
    """Each with its name, its value and whether it is `!important`."""
    return [
        (name, tinycss2.serialize(each.value).strip(), each.important)
        for each in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if each.type == "declaration"
        for name in (MARKERS if each.lower_name == "marker" else [each.lower_name])
        if name in PROPERTIES
    ]
