from basins.lesson import Lesson
from basins.lessons.hopfield import blackboard, capacity, dense, phases, recall, weights

LESSON = Lesson(
    name="hopfield",
    title="Hopfield networks",
    question="How can rolling downhill bring back a memory?",
    views=(recall.VIEW, weights.VIEW, blackboard.VIEW, capacity.VIEW, phases.VIEW, dense.VIEW),
    position=410,
    cover="memories",
)
