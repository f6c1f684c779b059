from basins.lesson import Lesson
from basins.lessons.restoration import denoise, marginals, segment

LESSON = Lesson(
    name="restoration",
    title="Restoring images",
    question="Can neighbours who like to agree repair a picture?",
    views=(denoise.VIEW, marginals.VIEW, segment.VIEW),
    position=450,
    cover="icm",
)
