import pytest

from tests.support import example, tsv


def test_upload_grow_read_and_classify(client):
    table, tree = client.grow(example("weather"))
    assert (table["rows"], table["columns"][1]) == (
        14,
        {"name": "temperature", "kind": "numeric", "missing": 0},
    )
    about = client.get(f"/api/trees/{tree}").json
    assert (about["nodes"], about["leaves"], about["depth"], about["recipe"]["target"]) == (8, 5, 2, "play")
    node = client.get(f"/api/trees/{tree}/nodes/1").json
    assert (node["rows"], node["chosen"], node["features"][2]["threshold"]) == (5, "humidity", 77.5)
    assert (node["features"][0]["candidate"], node["features"][0]["gain_ratio"]) == (False, None)

    rows = [
        {"outlook": "sunny", "humidity": "70"},
        {"outlook": None, "humidity": 90, "windy": True},
        {"outlook": "fog"},
    ]
    sure, blended, unseen = client.post(f"/api/trees/{tree}/classify", json={"rows": rows}).json["results"]
    assert (sure["prediction"], sure["path"], sure["notes"]) == (
        "yes",
        ["outlook = sunny", "humidity <= 77.5"],
        [],
    )
    assert blended["probabilities"] == pytest.approx({"no": 10 / 14, "yes": 4 / 14})
    assert [result["notes"][0]["code"] for result in (blended, unseen)] == ["blended", "unseen-value"]
    assert unseen["probabilities"]["yes"] == pytest.approx(9 / 14)


def test_the_same_table_and_recipe_give_the_same_link(client):
    table, tree = client.grow(example("fish"))
    links = [
        client.post("/api/trees", json={"table": table["id"], "max_depth": d}).json["id"] for d in (None, 1)
    ]
    assert tree == links[0] != links[1]


def test_a_file_without_a_header_can_be_named(client):
    content = example("lenses").split(b"\n", 1)[1]
    table = client.upload(content, names='age, prescript,astigmatic,"tear, rate",lenses').json
    assert (table["rows"], table["columns"][3]["name"]) == (24, "tear, rate")


@pytest.mark.parametrize(
    ("content", "fields", "words"),
    [
        (b"", {}, "no row"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "text"),
        (tsv("a|b|y / 1|2|x / 1|2|x / 3|x / 4|5|y"), {}, "ine 4"),
        (example("fish"), {"header": "perhaps"}, "header"),
        (example("fish"), {"colour": "red"}, "no field colour"),
        (b"a,b\n" * 1_000_000, {}, "2 MB"),
    ],
    ids=["empty", "binary", "ragged", "bad option", "unknown option", "too large"],
)
def test_a_bad_upload_names_its_cause(client, content, fields, words):
    reply = client.upload(content, **fields)
    assert reply.status_code in (400, 413)
    assert words in reply.json["message"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('{"table": "TABLE", "target": "fsh"}', "Did you mean “fish”"),
        ('{"table": "TABLE", "max_depth": -1}', "max_depth must be at least 0"),
        ('{"table": "TABLE", "min_gain": NaN}', "min_gain must be a number"),
        ('{"table": "TABLE", "depth": 1}', "no field depth"),
        ('{"table": "\\ud800"}', "not well formed"),
        ('{"table": "gone"}', "no table"),
        ("{}", "table is required"),
        ("[]", "JSON object"),
        ("{", "not well formed"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_recipe_names_its_cause(client, body, words):
    table = client.upload(example("fish")).json["id"]
    reply = client.post("/api/trees", data=body.replace("TABLE", table))
    assert reply.status_code in (400, 404)
    assert words in reply.json["message"]


def test_bad_rows_and_nodes_are_refused(client):
    _, tree = client.grow(example("weather"))
    for row, words in (({"humidity": "damp"}, "damp"), ({"hunidity": 3}, "hunidity")):
        assert words in client.post(f"/api/trees/{tree}/classify", json={"rows": [row]}).json["message"]
    assert "from 0 to 7" in client.get(f"/api/trees/{tree}/nodes/8").json["message"]
    assert client.post(f"/api/trees/{tree}/classify", json={"rows": []}).json == {"results": []}


def test_openapi_describes_every_call(app, client):
    paths = client.get("/api/openapi.json").json["paths"]
    calls = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("api.")]
    assert sum(map(len, paths.values())) == len(calls)
    assert "202" in paths["/api/trees"]["post"]["responses"]


def test_a_cut_chosen_by_hand_shows_its_own_figures(client):
    _, tree = client.grow(example("weather"), splits=[{"feature": "humidity", "threshold": 67}])
    node = client.get(f"/api/trees/{tree}/nodes/0").json
    assert (node["features"][2]["threshold"], node["features"][2]["gain"]) == (
        67,
        pytest.approx(0.0477, abs=1e-4),
    )
    assert "would be ≤ 82.5, which scores 0.152" in node["explanation"][1]


def test_a_numeric_target_gets_a_regression_tree_unless_a_classifier_is_named(client):
    table, tree = client.grow(example("regression"), max_depth=1)
    node = client.get(f"/api/trees/{tree}/nodes/0").json
    assert (node["entropy"], node["features"][0]["squared_error"]) == (None, pytest.approx(3.35872))
    results = client.post(f"/api/trees/{tree}/classify", json={"rows": [{"x": 2}, {}]}).json["results"]
    assert [result["prediction"] for result in results] == pytest.approx([5.06, 6.618])
    assert client.post(f"/api/trees/{tree}/evaluations", json={"leave_one_out": True}).json["r2"] > 0.5
    message = client.post("/api/trees", json={"table": table["id"], "preset": "id3"}).json["message"]
    assert all(way_out in message for way_out in ("cart", "nominal"))


def test_several_targets_each_get_a_tree_without_the_others(client):
    table = client.upload(example("tennis")).json["id"]
    grown = client.post("/api/trees", json={"table": table, "target": ["PlayTennis", "Humidity"]}).json
    assert [tree["recipe"]["ignore"] for tree in (grown, *grown["others"])] == [["Humidity"], ["PlayTennis"]]
    assert client.get(grown["together"] + "?row.Outlook=Overcast").text.count('class="verdict"') == 2


def test_an_evaluation_goes_with_its_test_table(client):
    _, tree = client.grow(example("fish"))
    test = client.upload("fish|flippers|no surfacing / yes|1|1 / eel|0|1").json
    found = client.post(f"/api/trees/{tree}/evaluations", json={"table": test["id"]}).json
    assert (found["accuracy"], found["confusion"]["eel"]["no"], found["notes"][0]["code"]) == (
        0.5,
        1,
        "new-classes",
    )
    client.delete(f"/api/tables/{test['id']}", headers={"Authorization": f"Bearer {test['owner_key']}"})
    assert client.post(f"/api/trees/{tree}/evaluations", json={"table": test["id"]}).status_code == 404


def test_a_call_too_large_to_answer_is_refused(client, monkeypatch):
    _, tree = client.grow(example("fish"))
    monkeypatch.setattr("webapp.actions.batches.MOST_FIGURES", 100)
    assert (
        "at most 4 rows"
        in client.post(f"/api/trees/{tree}/classify", json={"rows": [{}] * 5}).json["message"]
    )


def test_a_trees_own_rows_are_never_passed_off_as_a_test(client):
    table, tree = client.grow(example("iris"))
    copy, part = (
        client.upload(b"\n".join(example("iris").splitlines()[:count])).json["id"] for count in (151, 100)
    )
    notes = [
        client.post(f"/api/trees/{tree}/evaluations", json={"table": t}).json["notes"]
        for t in (table["id"], copy, part)
    ]
    assert [[note["code"] for note in found] for found in notes] == [["tested-on-training-rows"]] * 2 + [[]]


def test_a_held_out_share_needs_the_tables_link(client):
    table, tree = client.grow(example("regression"))
    assert client.post(f"/api/trees/{tree}/evaluations", json={"holdout": 0.1}).status_code == 403
    assert (
        client.post(f"/api/tables/{table['id']}/trees/{tree}/evaluations", json={"holdout": 0.3}).json["rows"]
        == 3
    )


@pytest.mark.parametrize("header", ["x|y|count / ", "X|y|Count / ", ""])
def test_a_test_tables_counts_are_found_as_its_other_columns_are(client, header):
    rows = "p|yes|30 / p|no|10 / q|yes|10 / q|no|30"
    _, tree = client.grow(f"x|y|count / {rows}", weight="count")
    test = client.upload(header + rows.replace("30", "5")).json["id"]
    assert client.post(f"/api/trees/{tree}/evaluations", json={"table": test}).json["rows"] == 30


@pytest.mark.parametrize(
    ("source", "other", "words"),
    [
        (
            "tennis",
            "Outlook|Temperature|Humidity|Wind|PlayTennis / Rain|Hot|High|Weak|0",
            "none of the classes",
        ),
        ("regression", "x|y / 1|1e200 / 2|3.5", "too large"),
    ],
)
def test_a_validation_table_that_cannot_judge_is_refused(client, source, other, words):
    table, held = (client.upload(content).json["id"] for content in (example(source), other))
    assert (
        words
        in client.post(
            "/api/trees", json={"table": table, "prune": "reduced-error", "validation": held}
        ).json["message"]
    )
