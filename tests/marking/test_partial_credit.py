"""The points for an answer that is not right, where the instructor has set shares."""


def test_an_answer_that_matches_two_mistakes_earns_the_larger_share_alone(with_fit):
    part = {"ask": "b1", "points": 4, "credit": {"sign-lost": 0.75, "intercept-as-slope": 0.5}}
    assert with_fit([part], b0=-2, b1=2).marks(b1="-2")["b1"].points == 3


def test_credit_for_rounding_too_early_is_a_share_of_the_parts_points(with_fit):
    part = {"ask": "prediction", "at": 41, "points": 4, "credit": {"rounded-too-early": 0.75}}
    issued = with_fit([part], b0=-5.1062, b1=0.2243, sigma2=0.14, x=range(34, 42))
    assert issued.marks(prediction=f"{-5.11 + 0.22 * 41:.2f}")["prediction"].points == 3


def test_one_part_can_give_nothing_for_follow_through(with_fit):
    issued = with_fit(["b1", {"ask": "b0", "follow_through": 0}], b0=5, b1=2)
    mark = issued.marks(b1="3", b0=f"{14 - 3 * 4.5}")["b0"]
    assert (mark.verdict, mark.points) == ("follow-through", 0)


def test_following_through_never_earns_less_than_the_same_answer_would_alone(with_fit):
    issued = with_fit(["sigma2", {"ask": "sigma", "credit": {"rmse": 0.75}}], sigma2=9, follow_through=0.25)
    root = f"{(54 / 8) ** 0.5:.3g}"
    assert issued.marks(sigma=root)["sigma"].points == 0.75
    assert issued.marks(sigma2=f"{54 / 8}", sigma=root)["sigma"].points == 0.75
