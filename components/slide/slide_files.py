"""A slide as the bytes of a file."""

from pathlib import Path, PurePath

from mapcheck.components.slide.slide_fonts import fonts_for
from mapcheck.components.slide.slide_shapes import Slide
from mapcheck.compute.errors import InputError, quoted

FORMATS = {"png": "PNG", "svg": "SVG", "pptx": "PowerPoint"}
_LETTERS_QUOTED = 8


def format_of(path: str | PurePath) -> str:
    ending = PurePath(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        name = quoted(PurePath(path).name)
        raise InputError(f"{name} names no format of a slide. End it in .pptx, .png or .svg.")
    return ending


def slide_bytes(slide: Slide, ending: str) -> bytes:
    """`ending` is one of `FORMATS`. The libraries load slowly, so only when they are needed."""
    if (ending := format_of(f"slide.{ending}")) == "pptx":
        from mapcheck.components.slide.slide_powerpoint import as_powerpoint

        return as_powerpoint(slide)
    from mapcheck.components.slide.slide_picture import as_png, as_svg

    return as_png(slide) if ending == "png" else as_svg(slide)


def write_slide(slide: Slide, path: Path) -> str:
    """Gives what the user should hear about the file, if anything."""
    ending = format_of(path)
    try:
        path.write_bytes(slide_bytes(slide, ending))
    except OSError as error:
        raise InputError(f"Cannot write {quoted(str(path))}: {error.strerror}.") from None
    return font_note(slide) if ending == "png" else ""


def font_note(slide: Slide) -> str:
    """Blank unless the PNG cannot show some characters."""
    if not (lacking := fonts_for(slide.letters)[1]):
        return ""
    some = " ".join(lacking[:_LETTERS_QUOTED]) + " …" * (len(lacking) > _LETTERS_QUOTED)
    return (
        f"No font where mapcheck runs has {some}, so the PNG shows boxes in their place. "
        "The SVG and the PowerPoint slide keep them as text, for the reader’s own fonts."
    )
