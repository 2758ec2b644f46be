-- What an action said with action-log. Its agent numbers the lines, so a repeated call adds none.
CREATE TABLE task_log (
	model_id INTEGER NOT NULL,
	task_id INTEGER NOT NULL REFERENCES task ON DELETE CASCADE,
	serial INTEGER NOT NULL,
	time INTEGER NOT NULL,
	message TEXT NOT NULL,
	UNIQUE (task_id, serial)
) STRICT;

-- What a charm keeps with state-set. It has its unit's id.
CREATE TABLE unit_state (
	id INTEGER PRIMARY KEY REFERENCES unit ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL,
	version INTEGER NOT NULL,
	data TEXT NOT NULL
) STRICT;
CREATE INDEX unit_state_by_machine ON unit_state (machine_id);

-- What a charm says that it runs, with payload-register: at most one of each class.
CREATE TABLE payload (
	model_id INTEGER NOT NULL,
	unit_id INTEGER NOT NULL REFERENCES unit ON DELETE CASCADE,
	class TEXT NOT NULL,
	type TEXT NOT NULL,
	name TEXT NOT NULL, -- the charm's ID for it
	status TEXT NOT NULL,
	labels TEXT NOT NULL,
	UNIQUE (unit_id, class)
) STRICT;

-- The config that a new model starts with. The region '' is the whole cloud.
CREATE TABLE model_default (
	cloud_id INTEGER NOT NULL REFERENCES cloud ON DELETE CASCADE,
	region TEXT NOT NULL,
	config TEXT NOT NULL,
	UNIQUE (cloud_id, region)
) STRICT;
