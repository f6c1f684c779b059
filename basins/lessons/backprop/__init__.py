from basins.lesson import Lesson
from basins.lessons.backprop import cost, differences, jacobian, series, steps

LESSON = Lesson(
    name="backprop",
    title="Backpropagation",
    question="How does each weight learn its share of the error?",
    views=(steps.VIEW, differences.VIEW, cost.VIEW, jacobian.VIEW, series.VIEW),
    position=140,
)
