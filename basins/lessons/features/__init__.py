from basins.lesson import Lesson
from basins.lessons.features import autoencoders, belief, completion, dreams, filters, likelihood

LESSON = Lesson(
    name="features",
    title="Learning features",
    question="What can a network learn from digits that nobody has labelled?",
    views=tuple(
        module.VIEW for module in (filters, dreams, completion, likelihood, autoencoders, belief)
    ),
    position=460,
)
