"""`basins export`: compute a lesson with no server."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from basins.catalogue import lessons
from basins.export.formats import export
from basins.export.slides import lecture_page
from basins.lectures import read_lecture, shipped
from basins.lesson import Lesson
from basins.links import NOT_SETTINGS, from_query, split_link
from basins.own_data.pictures import read_picture
from basins.own_data.reading import read_table
from basins.own_data.settings import attach, sources
from basins.own_data.table import MOST_BYTES, DataFileError
from basins.settings import SettingError
from basins.settings.codec import to_texts
from basins.stage.requests import requested_settings
from basins.stage.uploads import Files, absent_file


def run(options: Namespace) -> None:
    """Writes the whole output or nothing."""
    out: Path = options.out
    if not out.parent.is_dir() or out.is_dir():
        raise SettingError(f"Cannot write {out}: its folder must exist, and it must not be one.")
    if out.exists() and any(
        path and os.path.exists(path) and out.samefile(path)
        for path in (options.data, options.picture, options.lesson)
    ):
        raise SettingError(f"{out} is an input; writing there would destroy it.")
    files: Files = {}
    for name, reader in (("data", read_table), ("picture", read_picture)):
        if path := getattr(options, name):
            try:
                files[name] = reader(_content(path), path.name)
            except DataFileError as error:
                raise DataFileError(f"{path.name}: {error}") from None
    suffix = out.suffix.lower().removeprefix(".")
    lecture = shipped().get(options.lesson) or (
        options.lesson.lower().endswith(".txt") and Path(options.lesson)
    )
    if lecture:
        if suffix != "html" or options.settings or options.slider:
            raise SettingError("A lecture exports to an .html file, and takes no settings.")
        content = lecture_page(read_lecture(_content(lecture)), files)
    else:
        name, link = split_link(options.lesson, lessons())
        lesson = lessons()[name]
        content = export(
            lesson, _query(lesson, link, options, files), files, suffix, options.slider
        )
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        draft.replace(out)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)  # enough for the readers to see that it is too large


def _query(lesson: Lesson, link: str, options: Namespace, files: Files) -> str:
    """The link with the options applied as the page's controls would apply them."""
    if odd := [item for item in options.settings if "=" not in item]:
        raise SettingError(f"A setting is written name=value, not “{odd[0][:40]}”.")
    linked = dict(parse_qsl(link, keep_blank_values=True))
    given = dict(item.split("=", 1) for item in options.settings)
    given |= {
        name: "\n".join(columns) for name in ("x", "t") if (columns := getattr(options, name))
    }
    settings, problems = from_query(lesson, query := urlencode(linked | given))
    if problems:
        raise SettingError(problems[0])
    if unused := set(files) - set(sources(type(settings))):
        raise SettingError(f"This view of {lesson.name} takes no --{unused.pop()}.")
    uploads = {name: "upload" for name in files if linked.get(name) != "upload"}
    stated = (linked if uploads else {}) | given | uploads
    # Sources first: what follows from choosing one must not undo the other settings.
    for name in sorted(
        stated.keys() - {"view", *NOT_SETTINGS},
        key=lambda name: (name not in ("data", "picture"), name),
    ):
        settings, _ = requested_settings(
            lesson, {"query": query, "set": name, "text": stated[name]}, files
        )
        query = urlencode({"view": lesson.view_of(settings).name} | to_texts(settings))
    query = urlencode(linked | dict(parse_qsl(query, keep_blank_values=True)) | stated)
    settings = attach(from_query(lesson, query)[0], files)
    if name := absent_file(settings) or "":
        raise SettingError(f"This link uses an uploaded file: give it with --{name}.")
    if (options.x or options.t) and to_texts(settings)["data"] == "generated":
        raise SettingError("--x and --t choose columns of a table: give one with --data.")
    return query
