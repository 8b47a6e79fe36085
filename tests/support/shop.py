"""Submits, checks, approves and lands through the API alone, with made-up hashes and no git."""

import hashlib
import io

from workseal.audit.verification import verify
from workseal.client import Key
from workseal.client.code_records import Inspection
from workseal.evidence.statements import CheckResult
from workseal.identity.envelopes import signed_envelope

CONFIG = """
code: {target: main, checks: [tests], reviews: 1}
checks:
  tests: {run: ./test, report: junit}
  lint: {run: ./lint}
traits:
  tidy: {checks: [lint]}
  risky: {reviews: 2}
  grave: {reviews: person}
  shown: {notes: [{key: evidence, role: work, required: true}]}
work_item_schemas:
  default: {code: required}
  chore: {}
  essay: {reviews: 1}
"""


def sha(word):
    return hashlib.sha1(word.encode()).hexdigest()


class Shop:
    def __init__(self, owner, enrol, connect, config=CONFIG):
        owner.configure(config)
        self.owner, self.host_key = owner, Key.generate()
        owner.enroll_actor(self.host_key.did, "host", kind="HOST")
        self.host = connect(key=self.host_key)
        self.author, self.reviewer = enrol("author"), enrol("reviewer")

    def envelope(self, commit, name="tests", *, passed=True, key=None, **changes):
        [definition] = [c for c in self.owner.code_settings().checks if c.name == name]
        fields = {
            "name": name,
            "definition": definition.digest,
            "commit": commit,
            "passed": passed,
            "exit_status": int(not passed),
            "total": 3,
            "failed": int(not passed),
            "skipped": 0,
            "failed_tests": () if passed else ("cart::test_total",),
            "output": "3 passed" if passed else "assert 2 == 3",
            "sandboxed": True,
        }
        return signed_envelope(CheckResult(**fields | changes), key or self.host_key)

    def submit(self, item_id, word=None, by=None):
        author, commit = by or self.author, sha(word or item_id)
        author.claim_item(item_id)
        author.submit(item_id, commit)
        return commit

    def submission(self, item_id):
        return self.owner.item_code(item_id).submission

    def check(self, item_id, *names, passed=True, **found):
        commit = self.submission(item_id).commit
        envelopes = [self.envelope(commit, name, passed=passed) for name in names or ["tests"]]
        inspection = Inspection(sha("base"), sha("tree"), [f"{item_id}.py"], 1, "+ line", **found)
        return self.host.record_checks(item_id, commit, envelopes, inspection=inspection)

    def approve(self, item_id, by=None):
        submission = self.submission(item_id)
        commit = submission.commit if submission and submission.state == "OPEN" else None
        return (by or self.reviewer).review_item(item_id, "APPROVE", "Sound.", commit=commit)

    def prepare(self, item_id, word=None):
        self.submit(item_id, word)
        self.check(item_id)
        self.approve(item_id)

    def merges(self, *item_ids):
        submissions = map(self.submission, item_ids)
        return [(each.id, sha(f"merge {each.id}")) for each in submissions]

    def begin(self, *item_ids, checks=("tests",), **options):
        merges = self.merges(*item_ids)
        envelopes = [self.envelope(merges[-1][1], name) for name in checks]
        return self.host.begin_landing(sha("base"), merges, envelopes, **options)

    def land(self, *item_ids, **options):
        return self.host.finish_landing(self.begin(*item_ids, **options).id)

    def finish(self, item_id, word=None):
        self.prepare(item_id, word)
        return self.land(item_id)

    def lacks(self, item_id):
        return [obstacle.code for obstacle in self.owner.obstacles(item_id, "COMPLETE")]

    def verified_export(self):
        file = io.BytesIO()
        self.owner.export(file)
        file.seek(0)
        verify(file)
        return file.getvalue()
