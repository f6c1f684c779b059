from basins.lesson import Lesson
from basins.lessons.mixture_density import arm, density, gradients, parts, summaries, training

LESSON = Lesson(
    name="mixture_density",
    title="Mixture density networks",
    question="What should a network say when there are several right answers?",
    views=(density.VIEW, arm.VIEW, parts.VIEW, summaries.VIEW, gradients.VIEW, training.VIEW),
    position=310,
    cover="mixture",
)
