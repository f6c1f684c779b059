from basins.lesson import Lesson
from basins.lessons.weight_sharing import histogram, pull, strengths, weights

LESSON = Lesson(
    name="weight_sharing",
    title="Soft weight sharing",
    question="Can a network discover that its weights should share a few values?",
    views=(histogram.VIEW, pull.VIEW, weights.VIEW, strengths.VIEW),
    position=230,
)
