"""The matplotlib theme: colours, fonts and figure widths."""

from matplotlib import font_manager, style

from credit_study.presentation import ASSETS

# Blue and orange stay distinct under every common colour-vision deficiency.
BLUE, ORANGE, GREY, PALE, INK = "#1b6299", "#c2570a", "#68727b", "#c9d3db", "#1d252c"
GREEN = "#2b8572"  # only for labelled marks
WIDTHS = {"wide": 6.7, "narrow": 3.5}  # inches
THEME = ASSETS / "theme.mplstyle"

for font_path in ASSETS.glob("fonts/SourceSans*.ttf"):
    font_manager.fontManager.addfont(font_path)


def use_theme() -> None:
    """Apply the report's style to every matplotlib figure created after this call."""
    style.use(THEME)
