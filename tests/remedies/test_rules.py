"""A rule is a pure function, so a failure is all that its test needs."""

import datetime

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

import tfenv
from tfenv.failure import Failure, Kind
from tfenv.remedies import import_rules, rules
from tfenv.remedies.attempt import Attempt, Case, Freedom, Round
from tfenv.remedies.loop import converge

LINUX = [tfenv.Target(platform="linux-64")]


def plan(tf="2.15", **request):
    return tfenv.plan(tfenv.Request(tf=tf, cpu=True, **request), LINUX)


def proposed(rule, failure, tried=None, **freedom):
    attempt = Attempt.of(tried or plan())
    freedom = Freedom(**{"options": tfenv.Request()} | freedom)
    return list(rule(Case(attempt=attempt, failure=failure, freedom=freedom, history=[Round(attempt, failure)])))


def conflict(*packages, **facts):
    return Failure(kind=Kind.CONFLICT, reason="they clash", packages=frozenset(packages), **facts)


def failed_import(**facts):
    return Failure(kind=Kind.IMPORT, reason="it fails", **facts)


def test_a_missing_module_brings_its_package():
    (change,) = proposed(import_rules.missing_package, failed_import(modules=("sklearn",)))
    assert change.add == ("scikit-learn",)


def test_a_pin_becomes_its_series_and_then_a_floor():
    changes = proposed(rules.loosen, conflict("scipy"), plan(packages=["scipy==1.2.3", "pandas==1.0"]))
    assert [change.add for change in changes] == [("scipy==1.2.*",), ("scipy>=1.2",)]


def test_an_option_is_never_loosened():
    tried = plan(packages=["scipy==1.2.3"])
    assert proposed(rules.loosen, conflict("scipy"), tried, options=tfenv.Request(packages="scipy==1.2.3")) == []


def test_a_conflict_leaves_out_only_what_is_merely_imported():
    changes = proposed(rules.loosen, conflict("scipy", "gym"), plan(packages=["scipy", "gym"]), imported=["gym"])
    assert [change.drop for change in changes] == [("gym",)]


def test_a_package_that_fails_beside_newer_ones_gets_those_of_its_day():
    failure = failed_import(packages=frozenset(["aged"]), versions={"aged": "1.0"})
    dates = {"aged": {Version("1.0"): datetime.date(2020, 5, 1)}}
    (change,) = proposed(import_rules.day_of_the_package, failure, plan(packages="aged"), upload_dates=dates.get)
    assert change.add_arguments() == ["--as-of", "2020-05-02"]


def test_a_guarded_name_that_the_release_turns_out_to_lack_moves_the_release():
    releases = [plan(release) for release in ("2.9", "2.10", "2.12")]
    failure = failed_import(names=("tf.keras.saving",))
    (attempt,) = proposed(import_rules.release_with_the_name, failure, releases[0], releases=releases)
    assert attempt.plan.choice.release == "2.12"
    assert proposed(import_rules.release_with_the_name, failure, releases[0], releases=releases[:1]) == []


def one_pin_at_a_time(attempt):
    for line in attempt.request.wanted():
        if line.is_pinned:
            raise tfenv.FetchError("solve-failed", f"{line} clashes", failure=conflict(line.name))
    return attempt


def test_the_loop_loosens_each_pin_once_however_many_there_are():
    first = Attempt.of(plan(python="3.11", packages=[f"p{number}==1.0.0" for number in range(60)]))
    assert len(converge(first, one_pin_at_a_time, Freedom(options=tfenv.Request())).changes) == 60


def test_the_loop_names_its_limit_with_the_first_error():
    first = Attempt.of(plan(python="3.11", packages=[f"p{number}==1.0.0" for number in range(9)]))
    with pytest.raises(tfenv.FetchError, match=r"p0==1\.0\.0 clashes") as raised:
        converge(first, one_pin_at_a_time, Freedom(options=tfenv.Request()), budget=5)
    assert raised.value.hints == ("tfenv stopped after 5 tries, which is its limit",)


def test_a_ceiling_inside_a_series_gets_the_patch_below_it():
    failure = conflict("hum", tensorflow_wanted=SpecifierSet("<2.9.2"))
    attempts = proposed(rules.patch_below_a_ceiling, failure, plan("2.9"))
    assert [attempt.plan.choice.tensorflow for attempt in attempts] == ["2.9.1", "2.9.0"]


def test_a_package_that_is_newer_than_the_date_moves_the_date_and_is_not_left_out():
    tried = plan(packages=["cv"], as_of="2018-01-01")
    failure = conflict("cv", unavailable=frozenset(["cv"]))
    freedom = {"upload_dates": lambda _: {Version("3.0"): datetime.date(2018, 5, 15)}}
    assert proposed(rules.loosen, failure, tried, **freedom) == []
    assert [change.settings for change in proposed(rules.lift_records, failure, tried, **freedom)] == [
        {"as_of": "2018-05-15"}
    ]


def test_a_dependency_that_is_newer_than_the_date_gets_an_older_version_or_its_user_a_newer_one():
    versions = {"skimage": "0.14", "numpy": "1.18.5"}
    failure = failed_import(versions=versions, lacking=("numpy.x",), suspects=(("numpy", "skimage"),))
    years = {"skimage": {"0.14": 2018, "0.17": 2020}, "numpy": {"1.15": 2018, "1.17": 2019, "1.18.5": 2021}}
    dates = {
        name: {Version(key): datetime.date(year, 1, 1) for key, year in row.items()} for name, row in years.items()
    }
    changes = proposed(import_rules.the_package_that_drifted, failure, upload_dates=dates.get)
    assert [change.add for change in changes] == [("numpy<=1.15",), ("skimage==0.17",), ("numpy<1.18",)]


def test_the_release_that_the_projects_built_metadata_asks_for_comes_before_leaving_the_project_out():
    releases = [plan(release, packages=["-e ."]) for release in ("2.2", "2.3", "2.4")]
    failure = conflict("own", tensorflow_wanted=SpecifierSet("==2.4.*"))
    (attempt,) = proposed(rules.the_projects_own_release, failure, releases[0], releases=releases, project_name="own")
    assert attempt.plan.choice.release == "2.4"
    assert proposed(rules.the_projects_own_release, failure, releases[0], releases=releases, project_name="other") == []
