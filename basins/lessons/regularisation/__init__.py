from basins.lesson import Lesson
from basins.lessons.regularisation import consistency, priors, sizes, starts, stopping, valley

LESSON = Lesson(
    name="regularisation",
    title="Regularisation",
    question="What keeps a flexible network from fitting the noise?",
    views=(sizes.VIEW, starts.VIEW, consistency.VIEW, priors.VIEW, stopping.VIEW, valley.VIEW),
    position=210,
    cover="large",
)
