"""One view in any format, for the page and the command line alike."""

from urllib.parse import parse_qs

from basins.export.script import script
from basins.export.slides import view_page
from basins.export.tables import to_csv, to_json
from basins.lesson import Lesson
from basins.links import from_query
from basins.own_data.settings import attach
from basins.settings import SettingError
from basins.stage.uploads import Files

FORMATS = ("json", "csv", "py", "html")


def export(
    lesson: Lesson, query: str, files: Files, suffix: str, slider: str | None = None
) -> bytes:
    settings, problems = from_query(lesson, query)
    if problems:
        raise SettingError(problems[0])
    settings = attach(settings, files)
    match suffix:
        case "json":
            return to_json(lesson, settings, lesson.final(settings))
        case "csv":
            scene, (frame, *_) = lesson.final(settings), parse_qs(query).get("frame", [""])
            if scene.timeline and frame.isdecimal():
                return to_csv(scene, max(0, int(frame[:9]) - scene.timeline.first))
            return to_csv(scene, 0 if scene.timeline and scene.timeline.rests_at == "start" else -1)
        case "py":
            return script(lesson, settings).encode()
        case "html":
            return view_page(lesson, query, files, slider)
    raise SettingError(f"The file's name must end in one of .{', .'.join(FORMATS)}.")
