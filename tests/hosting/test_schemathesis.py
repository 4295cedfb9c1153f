"""Requests that are made up from the OpenAPI document, valid or not, never get a 500."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support import example

EXAMPLES = 12  # for each call, of each kind


def test_no_request_gets_a_500(start, store):
    client = start(**store)
    table, tree = client.grow(example("tennis"), preset="j48")
    exercise = client.post("/api/exercises", json={"table": table["id"]}).json["id"]
    attempt = client.post(f"/api/exercises/{exercise}/attempts", json={"student": "s1"}).json["id"]
    real = {
        "table_id": table["id"],
        "tree_id": tree,
        "exercise_id": exercise,
        "attempt_id": attempt,
        "node": 0,
    }
    schema, statuses = schemathesis.openapi.from_wsgi("/api/openapi.json", client.application), set()

    def probe(operation, mode):
        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 3))
        def run(case, pick):
            if pick < 3:  # made-up ids would never get past the 404
                case.path_parameters = {
                    name: real.get(name, made) for name, made in case.path_parameters.items()
                }
                if isinstance(case.body, dict) and isinstance(case.body.get("table"), str):
                    case.body["table"] = table["id"]
            response = case.call()
            statuses.add(response.status_code)
            assert response.status_code < 500, (operation.label, case.body, case.path_parameters)

        run()

    for found in schema.get_all_operations():
        operation = found.ok()
        probe(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            probe(operation, GenerationMode.NEGATIVE)
    assert statuses >= {200, 201, 400, 403, 404}
