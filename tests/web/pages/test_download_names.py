"""A download is named after its tree."""

import pytest
from werkzeug.http import parse_options_header

from gaintree.formats.registry import FORMATS
from tests.support import example


def saved_as(reply):
    kind, options = parse_options_header(reply.headers["Content-Disposition"])
    assert kind == "attachment"
    return options["filename"]


def test_the_name_is_the_same_for_the_owner_and_for_one_who_has_only_the_link(client, stranger):
    table, tree = client.grow(example("tennis"))
    client.get(f"/d/{table['id']}")
    for name, form in FORMATS.items():
        for visitor in (client, stranger):
            reply = visitor.get(f"/t/{tree}.{name}?download=1")
            assert (saved_as(reply), reply.mimetype) == (f"tree_PlayTennis_id3.{name}", form.media_type)
            assert reply.data == visitor.get(f"/t/{tree}.{name}").data
    assert saved_as(stranger.get(f"/t/{tree}/d3.html")) == "tree_PlayTennis_id3.html"
    assert "Download tree_PlayTennis_id3.py" in stranger.get(f"/t/{tree}.py?download=1&offer=1").text


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("好瓜", "tree_好瓜_id3.py"),
        ("Größe (cm)", "tree_Größe_cm_id3.py"),
        ('../a"; b=c.exe\u202e%0d', "tree_a_b_c_exe_0d_id3.py"),
        ("%", "tree_id3.py"),
        ("long" * 50, f"tree_{'long' * 10}_id3.py"),
    ],
)
def test_any_target_gives_a_plain_name(client, target, name):
    _, tree = client.grow(f"x|{target} / p|m / q|n / q|n")
    assert saved_as(client.get(f"/t/{tree}.py?download=1")) == name
