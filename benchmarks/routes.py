"""A request for every route of the app, about one table. A new route is in the walk as soon as it exists."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import product
from time import sleep
from typing import Any, NamedTuple

from flask.testing import FlaskClient
from werkzeug.routing import Rule
from werkzeug.test import TestResponse

from gaintree.formats.registry import FORMATS
from webapp.folders import DATA

CLASSIFIED_ROWS = 1000


class Visit(NamedTuple):
    endpoint: str
    method: str
    path: str


class Walk:
    """A browser that has sent a table, grown two trees from it, and set a textbook's table as homework."""

    def __init__(self, client: FlaskClient, content: bytes) -> None:
        self.client, self.content = client, content
        self.token = re.findall(r'name="csrf_token" value="([^"]+)"', client.get("/").text)[0]
        table = self._upload(content)
        tree, other = (self._call("/api/trees", table=table, preset=name)["id"] for name in ("id3", "c45"))
        client.get(f"/d/{table}")
        exercise = self._call("/api/exercises", table=self._upload((DATA / "tennis.tsv").read_bytes()))
        attempt = self._call(f"/api/exercises/{exercise['id']}/attempts", student="Ada")
        # What may stand for each variable of a route.
        self.values: dict[str, list[Any]] = {
            "table_id": [table],
            "tree_id": [tree],
            "others": [other, f"{tree}.{tree}.{tree}"],  # alike trees are compared to the last node
            "ids": [f"{tree}.{other}"],
            "upload_id": [self._unread_upload()],
            "job_id": ["0" * 32],
            "exercise_id": [exercise["id"]],
            "key": [exercise["teacher_url"].rpartition("/")[2]],
            "attempt_id": [attempt["id"]],
            "format_name": list(FORMATS),
            "goal": ["questions", "leaves"],
            "which": ["ours", "nearest"],
            "state": ["open"],
            "filename": ["base.css"],
            "cp": ["0.001"],
            "node": [0],
            "position": [0],
            "step": [1],
        }
        evaluated = client.post(f"/t/{tree}/evaluation", data=self._form(way="holdout", holdout="0.3"))
        self.evaluation = self.settle(evaluated).request.path.rpartition("/")[2]
        saved = self.settle(client.get(f"/t/{other}.json")).data
        self.opened, self.attached = self._import(saved), self._import(saved, table=table)
        self.bodies = self._bodies(table, tree)

    def visits(self) -> Iterator[Visit]:
        """Those that delete come last."""
        urls = self.client.application.url_map
        found = []
        for rule in urls.iter_rules():
            choices = {name: self._choices(rule, name) for name in rule.arguments}
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                for values in product(*choices.values()):
                    path = urls.bind("").build(rule.endpoint, dict(zip(choices, values, strict=True)), method)
                    found.append(Visit(rule.endpoint, method, path))
        yield from sorted(found, key=lambda visit: visit.method != "GET" and "delete" in visit.endpoint)

    def ask(self, visit: Visit) -> TestResponse:
        """One request, with what its form or its call needs."""
        body = self.bodies.get(visit.endpoint, {})
        if visit.method != "POST":
            return self.client.open(visit.path, method=visit.method, buffered=True)
        if not visit.path.startswith("/api/"):
            return self.client.post(visit.path, data=self._form(**body))
        if "file" in body:
            return self.client.post(visit.path, data={"file": _file(body["file"])})
        return self.client.post(visit.path, json=body)

    def settle(self, reply: TestResponse) -> TestResponse:
        """Follow redirects, and wait for a job."""
        while reply.status_code in (202, 302, 303) or b"data-job=" in reply.data:
            sleep(0.05)
            reply = self.client.get(reply.location or reply.request.url)
        return reply

    def _choices(self, rule: Rule, name: str) -> list[Any]:
        special = {
            ("front.example", "name"): ["tennis"],
            ("evaluations.result", "name"): [self.evaluation],
            ("table_actions.file", "format_name"): ["csv", "xlsx"],
            ("importing.attach", "tree_id"): [self.opened],
            ("differences.page", "tree_id"): [self.attached],
            ("differences.beside", "tree_id"): [self.attached],
            ("api.why_different", "tree_id"): [self.attached],
        }
        return special.get((rule.endpoint, name)) or self.values[name]

    def _bodies(self, table: str, tree: str) -> dict[str, dict[str, Any]]:
        """By endpoint. Any other POST sends an empty form."""
        names, *rows = (line.split("\t") for line in self.content.decode().split("\n")[:CLASSIFIED_ROWS])
        records = [dict(zip(names, row, strict=True)) for row in rows if len(row) == len(names)]
        nested, saved = (self.settle(self.client.get(f"/t/{tree}.{form}")) for form in ("nested", "json"))
        used = {f"use{column}": "on" for column in range(len(names) - 1)}
        return {
            "front.upload": {"file": self.content},
            "table_actions.send": used | {"target": len(names) - 1, "preset": "cart"},
            "trees.classify_file": {"file": self.content},
            "importing.send": {"tree": nested.text},
            "importing.attach": {"table": table},
            "choosing.choose": {"take": names[1]},
            "homework.setting.check": {"text": nested.text},
            "homework.joining.start": {"student": "Grace"},
            "homework.teaching.print_sheets": {"names": "Ada\nGrace"},
            "api.add_exercise": {"table": table},
            "api.add_attempt": {"student": "Alan"},
            "api.add_table": {"file": self.content},
            "api.add_tree": {"table": table, "preset": "j48"},
            "api.import_tree": {"file": saved.data},
            "api.classify": {"rows": records},
        }

    def _form(self, **fields: Any) -> dict[str, Any]:
        files = {"file": _file(fields["file"])} if "file" in fields else {}
        return fields | files | {"csrf_token": self.token}

    def _upload(self, content: bytes) -> str:
        sent = self.settle(self.client.post("/", data=self._form(file=content)))
        return sent.request.path.removeprefix("/d/")

    def _unread_upload(self) -> str:
        """The table is sent with an encoding that does not exist, and the refusal offers to read it again."""
        refused = self.settle(self.client.post("/", data=self._form(file=self.content, encoding="none")))
        return str(re.findall(r'action="/u/(\w+)', refused.text)[0])

    def _import(self, tree: bytes, **fields: str) -> str:
        reply: Any = self.settle(self.client.post("/api/trees/import", data={"file": _file(tree), **fields}))
        return str(reply.json["id"])

    def _call(self, path: str, **fields: Any) -> Any:
        return self.settle(self.client.post(path, json=fields)).json


def _file(content: bytes) -> tuple[BytesIO, str]:
    return BytesIO(content), "table.tsv"
