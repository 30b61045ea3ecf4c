import shutil

from benchmarks.evidence.__main__ import ON_FILES, PAGE, SIMULATED
from benchmarks.evidence.page import rewrite, table


def test_each_table_is_rewritten_in_its_place_and_the_prose_stays(tmp_path):
    page = shutil.copy(PAGE, tmp_path / "evidence.md")
    for name in SIMULATED + ON_FILES:
        rewrite(page, name, "")
    prose = page.read_text("utf-8")
    text = table(["Figure", r"\1"], [["IC", 0.5]])
    for _ in range(2):
        rewrite(page, "noise", text)
    filled = "<!-- noise -->\n| Figure | \\1 |\n| --- | --- |\n| IC | 0.5 |\n"
    assert page.read_text("utf-8") == prose.replace("<!-- noise -->\n\n", filled)
