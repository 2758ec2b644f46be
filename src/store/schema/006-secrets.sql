-- A user's secret has no application. A unit's has both its application and its unit.
CREATE TABLE secret (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	name TEXT NOT NULL, -- what follows "secret:"
	application_id INTEGER REFERENCES application ON DELETE CASCADE,
	unit_id INTEGER REFERENCES unit ON DELETE CASCADE,
	label TEXT, -- the owner's
	description TEXT NOT NULL DEFAULT '',
	latest INTEGER NOT NULL DEFAULT 0,
	auto_prune INTEGER NOT NULL DEFAULT 0,
	rotation TEXT,
	rotate_at INTEGER,
	rotate_asked INTEGER, -- when the owner was last asked, until it makes a revision
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX secret_by_label ON secret (model_id, label);
CREATE INDEX secret_by_application ON secret (application_id);
CREATE INDEX secret_by_unit ON secret (unit_id);

CREATE TABLE secret_revision (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	secret_id INTEGER NOT NULL REFERENCES secret ON DELETE CASCADE,
	number INTEGER NOT NULL,
	unused INTEGER NOT NULL DEFAULT 0, -- it is not the latest, and nobody tracks it
	expire_at INTEGER,
	expiry_told INTEGER, -- when the owner was last told
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	sealed TEXT NOT NULL, -- the content: see base/seal.h
	UNIQUE (secret_id, number)
) STRICT;

-- To every unit of the application, or only to the one named. A user's grant has no relation.
CREATE TABLE secret_grant (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	secret_id INTEGER NOT NULL REFERENCES secret ON DELETE CASCADE,
	application_id INTEGER NOT NULL REFERENCES application ON DELETE CASCADE,
	unit_id INTEGER REFERENCES unit ON DELETE CASCADE,
	relation_id INTEGER REFERENCES relation ON DELETE CASCADE
) STRICT;
CREATE INDEX secret_grant_by_secret ON secret_grant (secret_id, application_id);
CREATE INDEX secret_grant_by_application ON secret_grant (application_id);
CREATE INDEX secret_grant_by_unit ON secret_grant (unit_id);
CREATE INDEX secret_grant_by_relation ON secret_grant (relation_id);

-- A unit that has read a secret. Losing access ends its tracking, but keeps its label.
CREATE TABLE secret_reader (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	secret_id INTEGER NOT NULL REFERENCES secret ON DELETE CASCADE,
	unit_id INTEGER NOT NULL REFERENCES unit ON DELETE CASCADE,
	label TEXT,
	tracks INTEGER, -- a revision's number
	UNIQUE (secret_id, unit_id),
	UNIQUE (unit_id, label)
) STRICT;
