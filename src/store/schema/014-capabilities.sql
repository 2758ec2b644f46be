-- What the controller knows, and a machine's agent did not name in its last Hello.
CREATE TABLE missing_capability (
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
	name TEXT NOT NULL,
	UNIQUE (machine_id, name)
) STRICT;
