from basins.lesson import Lesson
from basins.lessons.invariance import comparison, expansion, maps, noise, pad, wedge

LESSON = Lesson(
    name="invariance",
    title="Invariance",
    question="How can a network be told what must not matter?",
    views=(wedge.VIEW, noise.VIEW, expansion.VIEW, comparison.VIEW, maps.VIEW, pad.VIEW),
    position=220,
)
