"""Which patch of a release a solve takes."""

import toys
from conftest import toy_request


def test_an_index_that_lacks_the_newest_patch_gives_the_newest_that_it_has_and_says_so(cli, server):
    server.offer(toys.tensorflow("tensorflow-cpu", "2.19.0"))
    request = [*toy_request(release="2.19"), "--no-verify", "--json"]
    made = cli("create", *request)
    assert made.json["tensorflow"] == "2.19.0" and "the index has no TensorFlow 2.19.1" in made.err
    assert cli("create", *request, "--offline").json["changed"] is False
    assert cli("create", *toy_request(release="2.19.1"), "--json", code=4).cause == "solve-failed"
