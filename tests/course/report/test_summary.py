import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from grader.course.report.summary import class_report, report_page


def test_the_figures_agree_with_a_direct_calculation(simulated_class):
    course = simulated_class(120, mistaken=0.3)
    results = course.marked(course.answers[:110])
    report = class_report(course.record, results)
    points = np.array([[mark.points for mark in result.marks] for result in results])
    assert (report.submitted, report.enrolled) == (110, 120)
    assert report.scores.mean == pytest.approx(points.sum(axis=1).mean())
    for place, part in enumerate(report.parts):
        rest = np.delete(points, place, axis=1).sum(axis=1)
        assert part.earned == pytest.approx(points[:, place].mean())
        assert part.discrimination == pytest.approx(stats.pearsonr(points[:, place], rest).statistic)
    top = report.mistakes[0]
    assert top.students == max(each.students for each in report.mistakes)
    assert top.students == sum(
        mark.part == top.label and top.name in mark.mistakes for result in results for mark in result.marks
    )

    variants = [each.variants[0] for each in course.record.students]
    fits = [stats.linregress(each.x, each.y) for each in variants]
    t = np.array(
        [(fit.slope - each.truth.beta1) / fit.stderr for fit, each in zip(fits, variants, strict=True)]
    )
    study = report.lectures[0].study
    assert (study.students, study.df) == (120, (8, 8))
    assert study.covered == (np.abs(t) <= stats.t.ppf(0.975, 8)).sum() < 120
    drawn = dict(study.intervals.layers)
    assert (drawn["hit"].count("M"), drawn["miss"].count("M")) == (study.covered, 120 - study.covered)
    line = float(re.search(r" ([\d.]+)H", drawn["truth"])[1])
    for style, crosses in (("hit", True), ("miss", False)):
        ends = np.array(re.findall(r" ([\d.]+)V([\d.]+)", drawn[style]), dtype=float)
        assert set((ends[:, 0] <= line) & (line <= ends[:, 1])) == {crosses}

    page = report_page(course.record, report)
    assert not re.search(r'<script|<link|src=|href="[^#]|url\(', page)
    pictures = [ElementTree.fromstring(each) for each in re.findall(r"<svg.*?</svg>", page, re.DOTALL)]
    assert [bool(each.get("aria-label")) for each in pictures] == [True] * 3


def test_faulty_data_are_kept_out_of_the_pictures(simulated_class):
    course = simulated_class(24, data={"n": 40, "fault": ["none", "curved"]}, parts=["b1"], show=["file"])
    report = class_report(course.record, [])
    faulty = sum(each.variants[0].truth.fault == "curved" for each in course.record.students)
    assert (report.lectures[0].faulty, report.lectures[0].study.students) == (faulty, 24 - faulty)
    assert f"Left out: {faulty} data sets" in report_page(course.record, report)


@pytest.mark.parametrize(("n", "words"), [(None, "same real data"), (12, "slope of all the rows")])
def test_real_data_have_no_true_slope(simulated_class, real_data, n, words):
    course = simulated_class(10, data=real_data | {"n": n})
    report = class_report(course.record, course.marked(course.answers))
    assert words in report_page(course.record, report)
    if n:
        assert report.lectures[0].study.slope == pytest.approx(
            stats.linregress(*course.record.exercises[0].rows).slope
        )


@pytest.mark.parametrize("points", [0, 1 / 3, 1000])
def test_a_class_of_one_has_a_report(simulated_class, points):
    course = simulated_class(1, parts=[{"ask": "slope_meaning", "points": points}])
    page = report_page(course.record, class_report(course.record, course.marked([{"slope_meaning": "A"}])))
    assert "too small for a picture" in page
    assert not re.search(r"\bnan\b", page)
