"""Make report.png from the report on examples/articles.

    python docs/images/screenshot.py

Needs playwright, pillow, `chromium` on PATH and, to look the same, the fonts
Inter, Noto Serif and Noto Sans CJK.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
WIDTH = 1240


def make_report() -> str:
    command = ["-m", "spacy_argmine", "analyze", "articles", "--format", "html"]
    return subprocess.check_output(
        [sys.executable, *command], cwd=HERE.parents[1] / "examples", encoding="utf-8"
    )


def photograph(html: str) -> bytes:
    """Both rankings, with one Russian document open and a unit selected."""
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 2400}, device_scale_factor=1.5
        )
        page.set_content(html)
        document = page.locator(".am-doc", has_text="ru-103")
        document.locator("summary").click()
        document.locator(".am-node").last.click()
        page.mouse.move(0, 0)
        last_row = page.locator(".am-ranking").last.locator(".am-doc").nth(2)
        height = last_row.evaluate("row => row.getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


if __name__ == "__main__":
    image = Image.open(io.BytesIO(photograph(make_report())))
    # A palette keeps the file small.
    image.quantize(256, kmeans=1, dither=Image.Dither.NONE).save(
        HERE / "report.png", optimize=True
    )
