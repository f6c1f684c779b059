"""Where the files that a browser needs are installed."""

from importlib.resources import files
from pathlib import Path

WEB = Path(__file__).parent / "web"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
