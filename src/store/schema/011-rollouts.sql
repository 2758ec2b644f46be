-- An application's latest rolling change. It is kept after it ends, to say how.
CREATE TABLE rollout (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL UNIQUE REFERENCES application ON DELETE CASCADE,
	name TEXT NOT NULL, -- the application's
	from_revision_id INTEGER NOT NULL,
	to_revision_id INTEGER NOT NULL,
	batch_size INTEGER NOT NULL, -- 0: all that are left
	canary INTEGER NOT NULL,
	timeout INTEGER NOT NULL,
	state TEXT NOT NULL DEFAULT 'running', -- paused, undoing; completed, undone
	batch INTEGER NOT NULL DEFAULT 0,
	deadline INTEGER NOT NULL, -- of the batch, or of the undoing
	message TEXT NOT NULL DEFAULT '',
	started INTEGER NOT NULL,
	ended INTEGER
) STRICT;

-- The units that a rollout is waiting for: its batch, or all that it is taking back.
CREATE TABLE rollout_unit (
	model_id INTEGER NOT NULL,
	rollout_id INTEGER NOT NULL REFERENCES rollout ON DELETE CASCADE,
	unit_id INTEGER NOT NULL UNIQUE REFERENCES unit ON DELETE CASCADE,
	retried INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX rollout_unit_by_rollout ON rollout_unit (rollout_id);
