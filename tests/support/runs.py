"""Plays a runner through the API alone: a `Shop` with a fleet, whose host begins attempts."""

from support.shop import Shop


class Run(Shop):
    def __init__(self, owner, enrol, connect, register, bolt):
        super().__init__(owner, enrol, connect)
        owner.update_actor("host", access="MAINTAIN")
        self.ada, self.bob, self.eve = map(register, ("ada", "bob", "eve"))
        self.second_host = enrol("second-host", kind="HOST", access="MAINTAIN")
        self._bolt = bolt

    def add(self, *item_ids, **fields):
        for item_id in item_ids:
            self.owner.create_item(item_id.title(), id=item_id, **fields)

    def start(self, item_id, agent="ada", role="WORKER", *, by=None, attempts=3, **more):
        return (by or self.host).begin_attempt(item_id, agent, role, attempts=attempts, **more)

    def fail(self, item_id, outcome="FAILED", *, attempts=3, **usage):
        return self.host.end_attempt(self.start(item_id, attempts=attempts).id, outcome, **usage)

    def age(self, attempt, seconds):
        """Move an attempt's times, and its item's claim, into the past. `verify` then fails."""
        self._bolt(
            """WITH duration({seconds: $seconds}) AS d
            MATCH (a:Attempt {workspace: $workspace, id: $id})-[:ON]->(i)
            SET a.expires_at = a.expires_at - d, a.until = a.until - d, a.ended_at = a.ended_at - d
            WITH i, d WHERE a.is_open
            SET i.claim_expires_at = i.claim_expires_at - d, i.available_from = i.available_from - d
            """,
            workspace=self.owner.address.workspace,
            id=attempt.id,
            seconds=seconds,
        )
