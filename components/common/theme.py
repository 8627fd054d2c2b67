"""One colour per map and per error, in light and in dark. assets/base.css has the shared ones."""

from dataclasses import dataclass

from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.registry import METHODS

FONT = "Inter, system-ui, -apple-system, 'Segoe UI', sans-serif"
VIRIDIS = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")

# Okabe and Ito's colours, then Paul Tol's: both sets are made for colour-blind readers.
_CATEGORIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933"),
    *("#882255", "#3b3b3b", "#ddcc77", "#aa4499", "#117733", "#ee8866", "#44bb99", "#bbcc33"),
    *("#ffaabb", "#663333", "#225555", "#ee3377"),
)
_LIFTED_FOR_DARK = {
    "#0072b2": "#2b8fd6",
    "#332288": "#8f80f0",
    "#882255": "#b83d7a",
    "#3b3b3b": "#ececec",
    "#117733": "#2c9a4f",
    "#663333": "#a86a5c",
    "#225555": "#4f8f8f",
}


@dataclass(frozen=True, eq=False)
class Theme:
    ink: str
    muted: str
    grid: str
    paper: str
    plain: str
    """Points with no colour column."""
    blank: str
    other: str
    methods: dict[str, str]
    own_maps: tuple[str, ...]
    kinds: dict[str, str]
    """True, false and missing neighbours."""
    verdicts: dict[str, str]
    """By boundary. assets/card.css has the same."""
    faultless: str
    both: str
    categories: tuple[str, ...]
    ramp: tuple[str, ...]

    def colour_of_map(self, spec: MapSpec) -> str:
        if spec.method:
            return self.methods[spec.method.name]
        return self.own_maps[spec.number % len(self.own_maps)]


LIGHT = Theme(
    ink="#1b2330",
    muted="#586374",
    grid="#e8ebf0",
    paper="#ffffff",
    plain="#5b6b85",
    blank="#cfd4dc",
    other="#98a0ad",
    methods={name: method.colours[0] for name, method in METHODS.items()},
    own_maps=("#1b2330", "#1f6fd0", "#a3541c", "#5f7f1a", "#6b7686", "#0e8fa8"),
    kinds={"true": "#4a5565", "false": "#c24605", "missing": "#0a6fc2"},
    verdicts={"gap": "#0a6b58", "valley": "#0a6b58", "none": "#a63a00", "unknown": "#586374"},
    faultless="#dde1e7",
    both="#430a52",
    categories=_CATEGORIES,
    ramp=VIRIDIS,
)
DARK = Theme(
    ink="#e8ecf2",
    muted="#9aa5b5",
    grid="#2a313c",
    paper="#191e26",
    plain="#9fb0cb",
    blank="#444c59",
    other="#737d8c",
    methods={name: method.colours[1] for name, method in METHODS.items()},
    own_maps=("#e8ecf2", "#6cb0ff", "#e0935a", "#a6cc52", "#9aa5b5", "#4fd0e6"),
    kinds={"true": "#c3cbd8", "false": "#ff8438", "missing": "#45a9ff"},
    verdicts={"gap": "#5fd9bf", "valley": "#5fd9bf", "none": "#ffa26b", "unknown": "#9aa5b5"},
    faultless="#4a5362",
    both="#f6d5ff",
    categories=tuple(_LIFTED_FOR_DARK.get(colour, colour) for colour in _CATEGORIES),
    ramp=("#6a3d9a", "#4d5bb0", *VIRIDIS[2:]),
)


def theme_named(name: str | None) -> Theme:
    return DARK if name == "dark" else LIGHT


def in_either_theme(spec: MapSpec) -> str:
    """A map's colour for CSS, which follows the page's theme by itself."""
    return f"light-dark({LIGHT.colour_of_map(spec)}, {DARK.colour_of_map(spec)})"
