import random

import pytest

from grader.regression.line import LINE
from grader.regression.quantity import Term
from grader.regression.r_printout import SUMMARY_SHOWS
from grader.regression.route_map import Given, RouteMap

TABLE = Given(exact=frozenset({"x", "y", "n"}), hand=True, paper=True)
SOFTWARE = Given(exact=TABLE.exact, printed=SUMMARY_SHOWS, software=True)


def printout(*blank):
    return Given(printed=SUMMARY_SHOWS - set(blank), paper=True)


def routes_to(name, given, asked):
    terms = list(map(Term, asked))
    return [route.text for route, _ in RouteMap(LINE, given, terms).derivation(Term(name)).steps]


def test_by_hand_routes_need_data_on_the_sheet():
    assert {"syy - b1 * sxy", "syy - sxy^2 / sxx"} <= set(routes_to("rss", TABLE, ["rss"]))
    assert not any("syy" in text for text in routes_to("rss", SOFTWARE, ["rss"]))


def test_a_step_back_needs_an_earlier_answer():
    assert "sigma^2" in routes_to("sigma2", TABLE, ["sigma", "sigma2"])
    assert "sigma^2" not in routes_to("sigma2", TABLE, ["sigma2", "sigma"])


def test_a_step_back_in_passing_needs_the_answer_that_it_starts_from():
    assert "syy * (1 - r2)" in routes_to("rss", TABLE, ["r2", "sigma2"])
    assert "syy * (1 - r2)" not in routes_to("rss", TABLE, ["syy", "sigma2"])


def test_steps_back_can_be_chained():
    routes = RouteMap(LINE, TABLE, list(map(Term, ["sigma", "sigma2", "rss"])))
    steps = {route.text: inputs for route, inputs in routes.derivation(Term("rss")).steps}
    assert "sigma^2" in [route.text for route, _ in steps["sigma2 * df"][0].steps]


@pytest.mark.parametrize(("blank", "text"), [("se_b1", "b1 / t_b1"), ("b0", "t_b0 * se_b0"), ("f", "t_b1^2")])
def test_a_blank_in_the_output_is_worked_from_its_neighbours(blank, text):
    assert RouteMap(LINE, printout(blank), [Term(blank)]).taught[Term(blank)].text == text


def test_what_the_sheet_does_not_determine_is_not_known():
    assert Term("xbar") not in RouteMap(LINE, printout(), [Term("xbar")]).known


@pytest.mark.parametrize("given", [TABLE, SOFTWARE, printout("t_b1", "r2")])
def test_no_order_of_parts_leads_in_a_circle(given):
    names = [
        "b1",
        "b0",
        "sxx",
        "syy",
        "rss",
        "ss_regression",
        "sigma2",
        "sigma",
        "r",
        "r2",
        "se_b1",
        "t_b1",
        "f",
    ]
    for seed in range(10):
        asked = list(map(Term, random.Random(seed).sample(names, 9)))
        routes = RouteMap(LINE, given, asked)
        assert [routes.derivation(term).term for term in asked] == asked
        for term, forward in routes.forward.items():
            assert term not in routes.upstream(
                each for route in forward for each in routes.inputs(route, term)
            )
