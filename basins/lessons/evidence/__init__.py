from basins.lesson import Lesson
from basins.lessons.evidence import classifier, landscape, loop, moderated, relevance, sizes

LESSON = Lesson(
    name="evidence",
    title="The evidence",
    question="Can the training data alone choose the regulariser?",
    views=(loop.VIEW, landscape.VIEW, sizes.VIEW, relevance.VIEW, classifier.VIEW, moderated.VIEW),
    position=330,
)
