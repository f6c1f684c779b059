from basins.lesson import Lesson
from basins.lessons.error_surface import basin_map, quadratic, race, relief, slices

LESSON = Lesson(
    name="error_surface",
    title="The error surface",
    question="What does training look like from above, and why do some optimisers arrive sooner?",
    views=(race.VIEW, relief.VIEW, quadratic.VIEW, basin_map.VIEW, slices.VIEW),
    position=120,
)
