-- The files are in the controller's binaries/ directory, named by sha256.
CREATE TABLE agent_binary (
	id INTEGER PRIMARY KEY,
	version TEXT NOT NULL,
	architecture TEXT NOT NULL,
	sha256 TEXT NOT NULL,
	size INTEGER NOT NULL,
	source_sha256 TEXT NOT NULL, -- of the file as it was given, without its build number
	origin TEXT NOT NULL,
	created INTEGER NOT NULL,
	ran INTEGER NOT NULL DEFAULT 0, -- as the controller
	concluded INTEGER NOT NULL DEFAULT 0, -- the command that uploaded it saw its upgrade end
	UNIQUE (version, architecture)
) STRICT;

-- Until the new controller has started. One that failed stays, with its error.
CREATE TABLE controller_upgrade (
	id INTEGER PRIMARY KEY CHECK (id = 1),
	attempt INTEGER NOT NULL,
	version TEXT NOT NULL,
	then_model INTEGER REFERENCES model ON DELETE SET NULL,
	batch INTEGER NOT NULL,
	error TEXT
) STRICT;

-- A model's latest upgrade. The target is model.agent_version.
CREATE TABLE model_upgrade (
	model_id INTEGER PRIMARY KEY REFERENCES model ON DELETE CASCADE,
	batch INTEGER NOT NULL,
	fallback TEXT, -- the version that it is leaving, until every machine has
	proven INTEGER NOT NULL DEFAULT 0, -- the canary has upgraded
	stopped TEXT -- why
) STRICT;

-- A machine's part in that. States are in model/upgrade.h.
CREATE TABLE machine_upgrade (
	id INTEGER PRIMARY KEY REFERENCES machine ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	state TEXT NOT NULL,
	attempt INTEGER NOT NULL, -- an agent never repeats one that it has rolled back
	error TEXT
) STRICT;
CREATE INDEX machine_upgrade_by_model ON machine_upgrade (model_id, state);
