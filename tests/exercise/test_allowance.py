import pytest

from grader import GraderError
from grader.exercise.loading import load_exercise
from grader.exercise.templates import Templates

LOOPS = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"


@pytest.mark.parametrize(
    "story",
    [
        LOOPS,
        "{% for a in range(5000) %}" + "word " * 1000 + "{% endfor %}",
        "{% macro f(k) %}{% if k %}{{ f(k - 1) }}{{ f(k - 1) }}{% endif %}{% endmacro %}{{ f(60) }}",
        "{% for a in [60, 60] recursive %}{{ loop([a - 1, a - 1]) if a }}{% endfor %}",
        *(
            f"{{% set a = {first} %}}" + f"{{% set a = {bigger} %}}" * 60 + "{{ a }}"
            for first, bigger in [
                ("'ab'", "a ~ a"),
                ("'ab'", "a + a"),
                ("9", "a * a"),
                ("1", "[a, a]"),
                ("1", "namespace(b=a, c=a)"),
                ("'aa'", "a | replace('a', a)"),
                ("'aa'", "a.join(a)"),
            ]
        ),
        "{{ 9 ** 9999999999 }}",
        "{{ 'a' | center(10000000000) }}",
        "{{ ['a'] | map('center', width=10000000000) | first }}",
        "{{ 'a'.ljust(10000000000) }}",
        "{{ 5 | round(-10000000000) }}",
        "{{ [1] | slice(10000000000) | list }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%*d' | format(9999999999, 1) }}",
        "{{ '{:{}}'.format(1, '9999999999') }}",
    ],
)
def test_wording_that_would_run_on_is_refused(exercise_file, story):
    with pytest.raises(GraderError, match=r"line \d+: story: .*(over 100,000 steps|under 1,000|over 1e308)"):
        load_exercise(exercise_file(story=story))


def test_an_included_template_is_counted_too():
    with pytest.raises(OverflowError, match="steps"):
        Templates({"_own.j2": LOOPS}).word("{% include '_own.j2' %}", {})


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("{% for k in range(1000) %}{{ k if loop.last }}{% endfor %}", "999"),
        ("{{ '{:,}'.format(5000000) }} {{ '%.2f in 2024' % 0.5 }} {{ 7 % 4 }}", "5,000,000 0.50 in 2024 3"),
        ("{{ 12345678.9 | round(-3) | int }} {{ 'ab'[1:] }}", "12346000 b"),
        ("{{ ['a', 'b'] | map('upper') | join(' and ') }}", "A and B"),
        ("{% filter upper %}a{% endfilter %}{% set b | upper %}b{% endset %}{{ b }}", "AB"),
        ("{% macro m() %}{{ caller() }}{% endmacro %}{% call m() %}a{% endcall %}", "a"),
        ("{% set s = namespace(k=0) %}{% set s.k = 2 %}{% set a, b = 3, s.k %}{{ a * b }}", "6"),
        ("{{ nothing is defined }} {{ nothing | default(4) }}", "False 4"),
        ("{% import '_own.j2' as own %}{{ own.twice(2) }}", "4"),
    ],
)
def test_ordinary_wording_is_unaffected_however_often_it_is_used(wording, expected):
    templates = Templates({"_own.j2": "{% macro twice(k) %}{{ 2 * k }}{% endmacro %}"})
    assert {templates.word(wording, {}) for _ in range(30)} == {expected}
