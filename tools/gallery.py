"""Writes docs/gallery.md and its screenshots from the running product.

python -m tools.gallery
"""

from io import BytesIO

from PIL import Image

from basins.catalogue import sections
from tools.browser import ROOT, chromium, new_page, server, visit

DOCS = ROOT / "docs"


def main() -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    lines = [
        "# The lessons",
        "Each picture is a lesson's first view, untouched. `python -m tools.gallery` makes this page.",
    ]
    with server() as address, chromium() as browser:
        page, _ = new_page(browser)
        for section, lessons in sections().items():
            lines.append(f"## {section}")
            for lesson in lessons:
                visit(page, f"{address}/{lesson.name}")
                shot = Image.open(BytesIO(page.screenshot())).convert("RGB")
                shot.quantize(dither=Image.Dither.NONE).save(
                    DOCS / "images" / f"{lesson.name}.png", optimize=True
                )
                views = ", ".join(f"{view.title} (`{view.name}`)" for view in lesson.views)
                lines += [
                    f"### {lesson.title} (`{lesson.name}`)",
                    f"*{lesson.question}* Views: {views}.",
                    f"![{lesson.title}](images/{lesson.name}.png)",
                ]
    (DOCS / "gallery.md").write_text("\n\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
