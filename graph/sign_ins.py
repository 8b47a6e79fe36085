"""Sign-in codes. They are in the database so that any server process can redeem one.

They are no part of a workspace's records or its log, and so don't pass through the writer.
"""

from workseal.graph.database import Database, failures_as_refusals


async def save(db: Database, workspace: str, code_id: str, encrypted: str, seconds: int) -> None:
    await db.rows(
        "sign_ins/save", workspace=workspace, id=code_id, encrypted=encrypted, seconds=seconds
    )


async def take(db: Database, workspace: str, code_id: str) -> str | None:
    """The encrypted token, for the first caller alone."""
    with failures_as_refusals():
        rows = await db.once("sign_ins/take", workspace=workspace, id=code_id)
    return str(rows[0]["encrypted"]) if rows else None
