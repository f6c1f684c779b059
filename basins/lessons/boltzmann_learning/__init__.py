from basins.lesson import Lesson
from basins.lessons.boltzmann_learning import completion, dreams, phases, shortcut

LESSON = Lesson(
    name="boltzmann_learning",
    title="Boltzmann learning",
    question="Can a machine learn by comparing what it sees with what it dreams?",
    views=(phases.VIEW, dreams.VIEW, completion.VIEW, shortcut.VIEW),
    position=440,
    cover="machine",
)
