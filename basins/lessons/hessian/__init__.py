from basins.lesson import Lesson
from basins.lessons.hessian import bars, compare, inverse, product, pruning, retraining

LESSON = Lesson(
    name="hessian",
    title="The Hessian",
    question="How can we find the error's curvature, and what is it good for?",
    views=(compare.VIEW, bars.VIEW, inverse.VIEW, product.VIEW, pruning.VIEW, retraining.VIEW),
    position=150,
)
