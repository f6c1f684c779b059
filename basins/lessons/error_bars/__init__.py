from basins.lesson import Lesson
from basins.lessons.error_bars import band, sampled, two_weights

LESSON = Lesson(
    name="error_bars",
    title="Bayesian error bars",
    question="How sure is a network, away from its data?",
    views=(band.VIEW, two_weights.VIEW, sampled.VIEW),
    position=320,
)
