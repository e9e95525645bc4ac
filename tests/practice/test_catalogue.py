import random

import pytest

import grader
from grader.errors import GraderError
from grader.practice.catalogue import Catalogue


def assignment(folder, name="trees", rows=60, sample=""):
    chance = random.Random(rows)
    lines = "".join(f"{at},{2 * at + chance.gauss(5, 9):.1f}\n" for at in range(rows))
    (folder / "trees.csv").write_text("age,height\n" + lines, encoding="utf-8")
    path = folder / f"{name}.yaml"
    data = f"{{file: trees.csv, {sample} x: {{name: age}}, y: {{name: height}}}}"
    path.write_text(f"title: Trees\ndata: {data}\nparts: [{{ask: b1}}]\n", encoding="utf-8")
    return grader.build(path, out=folder / name, students=2, seed="s").record


@pytest.mark.parametrize(
    ("rows", "sample", "reason"),
    [(60, "", "whole of a data file"), (12, "n: 8,", "too few rows"), (60, "n: [10, 50],", "too few rows")],
)
def test_graded_work_on_a_file_is_refused(tmp_path, rows, sample, reason):
    catalogue = Catalogue([assignment(tmp_path, rows=rows, sample=sample)], bank=False)
    assert not catalogue.drills
    (slug,) = catalogue.refused
    with pytest.raises(GraderError, match=reason):
        catalogue.drill(slug)
    with pytest.raises(GraderError, match=reason):
        grader.export_to(tmp_path / "trees", "page", tmp_path / "page.html")
    assert not (tmp_path / "page.html").exists()


def test_small_samples_of_a_large_file_are_offered_unless_the_whole_is_graded_too(tmp_path):
    sampled = assignment(tmp_path, sample="n: 12,")
    (drill,) = Catalogue([sampled], bank=False).drills
    assert len(drill.problem(1).variant.x) == 12
    assert not Catalogue([sampled, assignment(tmp_path, "whole")], bank=False).drills


def test_exercises_of_one_name_have_addresses_of_their_own(tmp_path):
    records = []
    for size in (12, 13):
        (folder := tmp_path / str(size)).mkdir()
        records.append(assignment(folder, sample=f"n: {size},"))
    both = Catalogue(records, bank=False)
    assert [len(both.drill(each.slug).problem(1).variant.x) for each in both.drills] == [12, 13]
    assert Catalogue(records[1:], bank=False).drills[0].slug == both.drills[1].slug
