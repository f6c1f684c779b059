"""The one browser component (in `web/`), and the server that feeds it scenes."""
