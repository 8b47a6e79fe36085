// Format 5: invitations, an item's links, and finding the delegates that have not expired.
CREATE INDEX actor_by_expiry IF NOT EXISTS FOR (a:Actor) ON (a.workspace, a.sponsor_id, a.expires_at);

CALL db.createLabel('Invitation');

UNWIND ['links', 'secret_digest', 'used_by', 'is_revoked', 'with_runner'] AS name CALL db.createProperty(name);
