"""Networks of two-state units with an energy: Hopfield nets, Boltzmann machines, Markov fields."""

from engine.spins.dynamics import Run, probability_up, run
from engine.spins.exact import all_states, boltzmann_distribution, state_index, total_variation
from engine.spins.model import SpinModel, Spins, random_spins

__all__ = [
    "Run",
    "SpinModel",
    "Spins",
    "all_states",
    "boltzmann_distribution",
    "probability_up",
    "random_spins",
    "run",
    "state_index",
    "total_variation",
]
