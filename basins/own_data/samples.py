"""Real data sets that come with Plotly and scikit-learn, read like any other file."""

from functools import cache
from typing import Any

from basins.own_data.reading import read_table
from basins.own_data.table import Table

SAMPLES = {
    "iris": "Iris flowers (Anderson, Fisher)",
    "wine": "Wines of three cultivars (Forina et al.)",
    "tips": "Restaurant tips (Bryant and Smith)",
    "gapminder": "Income and life expectancy, 2007 (Gapminder)",
    "stocks": "A share price, 2018–19 (Plotly's sample)",
}


@cache
def sample(name: str) -> Table:
    return read_table(_frame(name).to_csv(index=False).encode(), SAMPLES[name])


def _frame(name: str) -> Any:
    """Columns are ordered so that the automatic choice is a good one."""
    import plotly.data  # these are slow to import, and seldom needed

    if name == "wine":
        from sklearn.datasets import load_wine

        wine = load_wine(as_frame=True).frame
        wine["cultivar"] = wine["target"].map(dict(enumerate("ABC")))
        return wine[
            ["flavanoids", "alcohol", "color_intensity", "hue", "total_phenols", "cultivar"]
        ]
    frame = getattr(plotly.data, name)()
    columns = {
        "iris": ["petal_length", "sepal_width", "sepal_length", "petal_width", "species"],
        "tips": ["total_bill", "tip", "time", "smoker"],
        "gapminder": ["gdpPercap", "lifeExp", "continent"],
        "stocks": ["date", "AAPL"],
    }
    return (frame[frame["year"] == 2007] if name == "gapminder" else frame)[columns[name]]
