from basins.lesson import Lesson
from basins.lessons.symmetries import barrier, copies, flips

LESSON = Lesson(
    name="symmetries",
    title="Weight-space symmetries",
    question="How many different weight vectors compute exactly the same function?",
    views=(flips.VIEW, copies.VIEW, barrier.VIEW),
    position=130,
)
