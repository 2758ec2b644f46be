-- One file that was, or is about to be, given to an application. Once it has content, only
-- unused_since changes.
CREATE TABLE resource (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	pending_id TEXT NOT NULL UNIQUE, -- what a client calls it until a revision has it
	name TEXT NOT NULL,
	origin TEXT NOT NULL, -- upload or store
	revision INTEGER NOT NULL, -- the hub's
	sha256 TEXT, -- this and sha384 are NULL until it has content
	sha384 TEXT,
	size INTEGER NOT NULL,
	author TEXT NOT NULL,
	created INTEGER NOT NULL,
	unused_since INTEGER
) STRICT;
CREATE INDEX resource_by_model ON resource (model_id);
CREATE INDEX resource_by_sha256 ON resource (sha256);

CREATE TABLE revision_resource (
	model_id INTEGER NOT NULL,
	revision_id INTEGER NOT NULL REFERENCES revision ON DELETE CASCADE,
	resource_id INTEGER NOT NULL REFERENCES resource,
	UNIQUE (revision_id, resource_id)
) STRICT;
CREATE INDEX revision_resource_by_resource ON revision_resource (resource_id);
