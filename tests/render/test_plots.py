import html
import re
import shutil
import subprocess
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import pytest
import typst
from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from scipy import stats

from grader.errors import GraderError
from grader.render.plots import Line, order_plot, qq_plot, residual_plot, scatter

TEMPLATE = SandboxedEnvironment(
    autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
).from_string((files("grader.templates") / "plot.svg.j2").read_text(encoding="utf-8"))
X, Y = [34, 36, 37, 40, 42], [2.3, 2.9, 2.7, 3.6, 3.9]
TITLES = "Gestational age (weeks)", "Birth weight (kg)"

# Lists the texts that leave their plot or touch another text, as the browser lays them out.
FIND_CLASHES = """<script>
const faults = [];
for (const svg of document.querySelectorAll("svg")) {
  const edge = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")];
  const boxes = texts.map(text => text.getBoundingClientRect());
  boxes.forEach((a, i) => {
    const cut = a.left < edge.left || a.right > edge.right || a.top < edge.top - 3 || a.bottom > edge.bottom;
    const touches = boxes.slice(0, i).some(b =>
      a.left < b.right - 3 && b.left < a.right - 3 && a.top < b.bottom - 3 && b.top < a.bottom - 3);
    if (cut || touches) faults.push(texts[i].textContent);
  });
}
document.body.textContent = "faults: " + JSON.stringify(faults);
</script>"""


def read_off(plot, path):
    """The data values at a path's corners, as a reader finds them from the tick labels."""
    places = np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path), float)
    columns = []
    for column, labels, baseline in ((0, plot.x_labels, 0), (1, plot.y_labels, 5)):
        at = [label[column] - baseline for label in labels]
        values = [float(label[2].replace("−", "-")) for label in labels]
        columns.append(np.polyval(np.polyfit(at, values, 1), places[:, column]))
    return columns


def awkward_plots(count):
    rng = np.random.default_rng(2)
    titles = [*TITLES, "", "W" * 70, "Maximal oxygen uptake during a treadmill test at altitude (mL/kg/min)"]

    def column():
        centre = rng.choice([0, 2020, -1e6, 1.7e9, 1e-9, -1e15])
        return centre + rng.normal(size=12) * rng.choice([0, 1e-9, 1e-3, 1, 3000, 1e9])

    for _ in range(count):
        x, y = column(), column()
        lines = [Line(y.mean(), 0, str(rng.choice(titles))) for _ in range(rng.integers(5))]
        yield scatter(x, y, str(rng.choice(titles)), str(rng.choice(titles)), lines)


def test_points_and_lines_are_where_the_axes_say():
    plot = scatter(X, Y, *TITLES, [Line(-4.5, 0.2)])
    x, y = read_off(plot, plot.points)
    assert x == pytest.approx(X, abs=0.03)
    assert y == pytest.approx(Y, abs=0.01)
    x, y = read_off(plot, plot.lines[0])
    assert y == pytest.approx(-4.5 + 0.2 * x, abs=0.01)


@pytest.mark.parametrize("line", [Line(-377, 10), Line(383, -10), Line(20, 0), Line(-30, 0.1)])
def test_a_steep_or_distant_line_shows_inside_the_frame(line):
    plot = scatter(X, Y, *TITLES, [line])
    left, top, right, bottom = plot.frame
    x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", plot.lines[0]))
    assert left <= x0 < x1 <= right
    assert top <= min(y0, y1) <= max(y0, y1) <= bottom
    assert np.hypot(x1 - x0, y1 - y0) > 200
    x, y = read_off(plot, plot.lines[0])
    assert y == pytest.approx(line.intercept + line.slope * x, abs=0.2)


def test_lines_differ_without_colour_and_are_named():
    plot = scatter(X, Y, *TITLES, [Line(3, 0, label) for label in "ABCD"])
    paths = {path.get("d"): path for path in ElementTree.fromstring(TEMPLATE.render(plot=plot)).iter()}
    assert len({paths[line].get("stroke-dasharray") for line in plot.lines}) == 4
    assert [text for _, _, text in plot.legend] == list("ABCD")


@pytest.mark.parametrize(("n", "offset"), [(10, 3 / 8), (11, 1 / 2)])
def test_qq_plot_uses_rs_positions_and_line(n, offset):
    residuals = np.random.default_rng(n).exponential(size=n)
    plot = qq_plot(residuals)
    x, y = read_off(plot, plot.points)
    assert x == pytest.approx(stats.norm.ppf((np.arange(n) + 1 - offset) / (n + 1 - 2 * offset)), abs=0.01)
    assert y == pytest.approx(np.sort(residuals), abs=0.02)
    at_quartiles = np.interp(stats.norm.ppf([0.25, 0.75]), *read_off(plot, plot.guide))
    assert at_quartiles == pytest.approx(np.quantile(residuals, [0.25, 0.75]), abs=0.02)


def test_residuals_are_drawn_about_zero():
    residuals = [0.9, -0.2, -0.3, -0.1, -0.3]
    against_x, in_order = residual_plot(X, residuals), order_plot(residuals)
    for plot in (against_x, in_order):
        assert read_off(plot, plot.guide)[1] == pytest.approx([0, 0], abs=0.01)
        assert plot.y_labels[0][2] == "−" + plot.y_labels[-1][2]
    x, y = read_off(in_order, in_order.trace)
    assert x == pytest.approx([1, 2, 3, 4, 5], abs=0.01)
    assert y == pytest.approx(residuals, abs=0.01)


def test_alt_text_is_the_same_for_a_rising_and_a_falling_pattern():
    assert scatter(X, Y, *TITLES).alt == scatter(X, Y[::-1], *TITLES).alt
    assert scatter(X, Y, *TITLES).alt == (
        "Scatter plot of Birth weight (kg) against Gestational age (weeks). "
        "The horizontal axis is marked from 34 to 42, the vertical axis from 2.4 to 3.8."
    )


def test_titles_stay_text():
    title = '<b>"Cost" & $x$</b>'
    plot = scatter(X, Y, title, "two\n\nlines\x00", [Line(3, 0, title)])
    svg = TEMPLATE.render(plot=plot)
    root = ElementTree.fromstring(svg)
    assert [element.text for element in root.iter()].count(title) == 2
    assert (root.get("role"), root.get("aria-label")) == ("img", plot.alt)
    assert not any({"id", "style"} & element.attrib.keys() for element in root.iter())
    assert "\n\n" not in svg  # a blank line would end an HTML block in Markdown


def test_ten_thousand_points_make_a_small_file():
    x, y = np.random.default_rng(0).uniform(size=(2, 10_000))
    plot = scatter(x, y, "x", "y")
    assert plot.points.count("M") > 9000
    assert len(TEMPLATE.render(plot=plot)) < 130_000


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(GraderError, match="Birth weight"):
        scatter(X, [1, 2, np.nan, 4, 5], *TITLES)
    with pytest.raises(GraderError, match="at least one value"):
        qq_plot([])
    with pytest.raises(GraderError, match="not 5"):
        scatter(X, Y, *TITLES, [Line(0, 1)] * 5)


def test_typst_draws_the_text_with_its_own_fonts(tmp_path):
    pypdf = pytest.importorskip("pypdf")
    (tmp_path / "plot.svg").write_text(TEMPLATE.render(plot=scatter(X, Y, *TITLES)), encoding="utf-8")
    (tmp_path / "page.typ").write_text('#image("plot.svg")', encoding="utf-8")
    typst.compile(str(tmp_path / "page.typ"), output=str(tmp_path / "page.pdf"), ignore_system_fonts=True)
    assert TITLES[0] in pypdf.PdfReader(tmp_path / "page.pdf").pages[0].extract_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_no_text_is_cut_or_overlaps_in_a_browser(tmp_path):
    page = tmp_path / "plots.html"
    plots = "".join(TEMPLATE.render(plot=plot) for plot in awkward_plots(200))
    page.write_text(f'<meta charset="utf-8"><body>{plots}{FIND_CLASHES}', encoding="utf-8")
    command = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.run(
        [*command, "--dump-dom", page.as_uri()],
        capture_output=True,
        encoding="utf-8",
        check=True,
        timeout=120,
    )
    assert re.search(r"<body>(.*)", html.unescape(shown.stdout))[1].startswith("faults: []")
