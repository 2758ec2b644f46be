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
