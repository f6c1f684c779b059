from basins.lesson import Lesson
from basins.lessons.annealing import barrier, escape, large_graphs, many_runs, max_cut, thermostat

LESSON = Lesson(
    name="annealing",
    title="Simulated annealing",
    question="How can noise get a network out of the wrong valley?",
    views=(
        escape.VIEW,
        thermostat.VIEW,
        barrier.VIEW,
        many_runs.VIEW,
        max_cut.VIEW,
        large_graphs.VIEW,
    ),
    position=420,
    cover="energy",
)
