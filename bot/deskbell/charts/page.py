"""What every chart shares: its colours, heading, legend and notes."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from threading import Lock
from unicodedata import category, normalize

from matplotlib import font_manager, style
from matplotlib.artist import Artist
from matplotlib.figure import Figure

RIVALS = "Rivals"

BLUE, ORANGE, GREY = "#005a8f", "#e69f00", "#555555"
_WIDTH = 6  # inches, at which 14-point type is still legible across a phone
_STYLE = {
    "font.size": 14,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": "#dddddd",
    "legend.frameon": False,
    "lines.linewidth": 3,
    "lines.markersize": 9,
    "lines.markeredgewidth": 2,
    "savefig.dpi": 180,
}
# Matplotlib's settings and caches belong to the whole process.
_DRAWING = Lock()


def drawable(name: str) -> str:
    """Short, and without emoji or anything else that the font would draw as a box."""
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    spaced = " ".join(normalize("NFC", name).split())
    kept = (c for c in spaced if c.isprintable() and font.get_char_index(ord(c)))
    name = " ".join("".join(c for c in kept if category(c) not in ("So", "Mn")).split())
    if not any(map(str.isalnum, name)):
        return "Your hotel"
    return name if len(name) <= 28 else f"{name[:27].rstrip()}…"


def legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """In the band that `page` leaves under the subtitle, which holds two lines."""
    x, y = figure.texts[1].get_position()
    figure.legend(
        handles,
        labels,
        loc="center left",
        bbox_to_anchor=(x, y - 0.6 / figure.get_figheight()),
        ncols=2 if sum(map(len, labels)) <= 32 else 1,
        borderaxespad=0,
        borderpad=0,
        labelspacing=0.3,
    )


@contextmanager
def page(title: str, subtitle: str, notes: Sequence[str], inches: float) -> Iterator[Figure]:
    """A figure with so many inches free for plots, between its heading and its notes."""
    heading, footing = textwrap.wrap(title, 32), textwrap.wrap(" ".join(notes), 54)
    top, bottom = 1.2 + 0.32 * len(heading), 0.15 + 0.23 * len(footing)
    height = top + inches + bottom
    with _DRAWING, style.context(["default", _STYLE]):
        figure = Figure((_WIDTH, height))
        free = 0.02, bottom / height, 0.95, inches / height
        figure.set_layout_engine("constrained", rect=free)
        figure.text(0.03, 1 - 0.18 / height, "\n".join(heading), va="top", size=19, weight="bold")
        figure.text(0.03, 1 - (top - 0.96) / height, subtitle, va="top", color=GREY)
        figure.text(0.03, 0.12 / height, "\n".join(footing), va="bottom", size=13, color=GREY)
        yield figure


def png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
