"""The mathematics of Basins. Equation numbers are those of Bishop's PRML."""
