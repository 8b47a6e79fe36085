"""What the fixtures `owner`, `enrol` and `connect` give, for a workspace that many tests share."""

from contextlib import ExitStack, contextmanager

from workseal.client import Client, Key


@contextmanager
def clients_of(url, workspace, operator_key):
    with ExitStack() as stack:

        def connect(**options):
            return stack.enter_context(Client(url, workspace=workspace, **options))

        def enrol(name, **options):
            key = Key.generate()
            owner.enroll_actor(key.did, name, **options)
            return connect(key=key)

        owner = connect(key=operator_key)
        yield owner, enrol, connect
