"""The application around the engine: lessons, figures and the stage that draws them."""
