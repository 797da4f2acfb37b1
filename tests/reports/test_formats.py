"""Names stay text, as independent readers of each format see them."""

import csv
import io
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

NAMES = ["a|b", "_x_ *y*", "<script>z</script>", "=1+1", "[1](2) `c`", r"50% & $x^2$ \end{a} #~"]


@pytest.fixture
def render(make_run, cli):
    for n, name in enumerate(NAMES):
        make_run(f"r/{n}", skill=0.8 - n / 10, label=name, data="<i>_d_", command=f"``` {name}")
    make_run("r/lecf", "lecf", skill=0.1, trials=0, converged=False, data="<i>_d_")
    return lambda name: cli("leaderboard", "r", "--format", name).out


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.rows, self.inside = [], [], False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.inside = True

    def handle_endtag(self, tag):
        self.inside &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.inside:
            self.rows[-1][-1] += data


@pytest.mark.parametrize("name", ["markdown", "html"])
def test_in_a_browser(name, render):
    text = render(name)
    page = Page(text if name == "html" else MarkdownIt().enable("table").render(text))
    assert [row[0] for row in page.rows[1 : 1 + len(NAMES)]] == NAMES
    assert {len(row) for row in page.rows} == {6}
    assert page.tags.count("script") == (name == "html")
    assert not {"i", "em", "a", "link", "img"} & set(page.tags)


def test_in_a_spreadsheet(render):
    rows = list(csv.DictReader(io.StringIO(render("csv"))))
    assert [row["model"] for row in rows[:-1]] == [n.replace("=", "'=") for n in NAMES]


@pytest.mark.parametrize("sets", [1, 3, 8])
def test_in_latex(sets, render, make_run, cli, tmp_path):
    for n in range(1, sets):
        other = {"data": f"set_{n}", "fingerprint": f"f{n + 1}", "split_digest": f"s{n + 1}"}
        make_run(f"r/more{n}a", skill=0.4, label=NAMES[0], **other)
        make_run(f"r/more{n}b", "lecf", skill=0.6, **other)
    table = cli("leaderboard", "r", "--format", "latex", "--caption", "100% & more").out
    assert r"\textless{}script\textgreater{}" in table
    assert [
        table.count(x) for x in ("begin{table*}", r"\label{tab:results}", r"{100\% \& more}")
    ] == [1] * 3
    [row] = [line for line in table.splitlines() if line.startswith(r"a\textbar{}b")][:1]
    assert row.count(" & ") == (5 if sets == 1 else 2 * min(sets, 6))
    if not shutil.which("pdflatex"):
        pytest.skip("compiling needs pdflatex")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}\n{table}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout


def test_the_suffix_of_out_chooses_the_format(render, cli, tmp_path):
    assert cli("leaderboard", "r", "--out", "t.html").out == ""
    assert (tmp_path / "t.html").read_text("utf-8") == render("html")


def test_the_page_ranks_across_sets_and_tags_what_its_filters_need(make_run, cli):
    other = {"data": "other", "fingerprint": "f2", "split_digest": "s2"}
    recall = {
        (model, bool(where)): make_run(f"r/{n}", model, skill=skill, seconds=10.0**n, **where)[
            "recall@20"
        ].mean()
        for n, (model, skill, where) in enumerate(
            [("lecf", 0.6, {}), ("bpr", 0.3, {}), ("lecf", 0.2, other), ("bpr", 0.25, other)]
        )
    }
    text = cli("leaderboard", "r", "--format", "html").out
    head, lecf, bpr = Page(text).rows[:3]
    assert (head, lecf[0], bpr[0]) == (["Model", "Score", "Sets", "other", "shop"], "lecf", "bpr")
    assert float(lecf[1]) == round(50 + 50 * recall["lecf", True] / recall["bpr", True], 1)
    assert text.count('<g data-family="Trained baselines" data-graph="without">') == 2
    assert "bpr</text>" in text.partition("<h2>shop")[0]  # on shop, a faster row beats it
    assert "bpr</text>" not in text.partition("<h2>shop")[2]
