from basins.lesson import Lesson
from basins.lessons.gibbs import codings, forgetting, lattice, onsager, update, visits

LESSON = Lesson(
    name="gibbs",
    title="Gibbs sampling",
    question="How can one coin toss at a time sample a whole distribution?",
    views=(update.VIEW, visits.VIEW, forgetting.VIEW, codings.VIEW, lattice.VIEW, onsager.VIEW),
    position=430,
)
