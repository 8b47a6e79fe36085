"""How large a file may be. The server keeps an outline of it in memory while it decides."""

from workseal.refusals import Code, Obstacle, too_large

MOST_ITEMS = 250_000
MOST_LINKS = 1_000_000  # Dependencies and deleted ids.


def too_large_file(items: int, links: int) -> Obstacle | None:
    if items <= MOST_ITEMS and links <= MOST_LINKS:
        return None
    limit = f"{MOST_ITEMS:,} items and {MOST_LINKS:,} dependencies"
    return too_large("The file", limit, "Split it, and import first what the rest waits for.")


def missing_part(upload_id: str, number: int) -> Obstacle:
    return Obstacle(
        Code.NOT_FOUND,
        message=f"The upload {upload_id} has no part {number}.",
        remedy="Send every part again. They last for an hour, and for one call of importItems.",
    )
