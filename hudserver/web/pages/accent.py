"""A community's colour, made darker or lighter until text in it can be read."""

# WCAG's least contrast for ordinary text.
LEAST_CONTRAST = 4.5
# Of the backgrounds in site.css, the darkest of the light theme and the lightest of the dark one.
LIGHT_BACKGROUND, DARK_BACKGROUND = "#eceff5", "#242c40"
# The faintest text in the header.
HEADER_TEXT = "#c3cadb"
USUAL = "#2b5fd0"
_BLACK, _WHITE = "#000000", "#ffffff"


def contrast(first: str, second: str) -> float:
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def style_sheet(colour: str) -> str:
    light = _readable(colour, LIGHT_BACKGROUND, _BLACK)
    dark = _readable(colour, DARK_BACKGROUND, _WHITE)
    top = _readable(_mixed(colour, _BLACK, 0.6), HEADER_TEXT, _BLACK)
    return (
        f":root {{ --accent: {light}; --top: {top}; --top-mark: {dark}; }}\n"
        "@media (prefers-color-scheme: dark) {\n"
        f"  :root {{ --accent: {dark}; --top: {_mixed(top, _BLACK, 0.4)}; }}\n"
        "}\n"
    )


def _readable(colour: str, against: str, towards: str) -> str:
    shades = (_mixed(colour, towards, step / 50) for step in range(51))
    return next(each for each in shades if contrast(each, against) >= LEAST_CONTRAST)


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


def _luminance(colour: str) -> float:
    shares = (each / 255 for each in bytes.fromhex(colour[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else float(((c + 0.055) / 1.055) ** 2.4) for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
