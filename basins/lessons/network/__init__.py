from basins.lesson import Lesson
from basins.lessons.network import basis, classes, curve, outputs, surface

LESSON = Lesson(
    name="network",
    title="A network learns",
    question="How do simple units add up to a complicated function?",
    views=(classes.VIEW, curve.VIEW, surface.VIEW, basis.VIEW, outputs.VIEW),
    position=110,
    cover="fit",
)
