-- Clouds, and what is made on them. The cloud and instance tables are in the core.

-- One that is removed while something uses it keeps its row, so that it can be added again.
CREATE TABLE credential (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	cloud_id INTEGER NOT NULL REFERENCES cloud ON DELETE CASCADE,
	owner_id INTEGER NOT NULL REFERENCES user,
	name TEXT NOT NULL,
	content TEXT, -- see spec/cloud.h; NULL once removed
	UNIQUE (cloud_id, owner_id, name)
) STRICT;

-- The intent to have a model's LXD profile. It has its model's id, and is kept as an instance is.
CREATE TABLE profile (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model, -- the controller's, once its own has gone
	model_uuid TEXT NOT NULL,
	name TEXT NOT NULL,
	cloud_id INTEGER NOT NULL REFERENCES cloud,
	region TEXT,
	credential_id INTEGER REFERENCES credential,
	token TEXT NOT NULL,
	wanted INTEGER NOT NULL DEFAULT 1,
	made INTEGER NOT NULL DEFAULT 0,
	attempts INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER,
	last_error TEXT
) STRICT;

-- An instance that its host's agent makes and destroys, and the job that the agent has been given.
CREATE TABLE container (
	id INTEGER PRIMARY KEY REFERENCES instance ON DELETE CASCADE,
	host_id INTEGER NOT NULL,
	device TEXT,                       -- see model/container.h
	serial INTEGER NOT NULL DEFAULT 0, -- counts jobs
	job TEXT,                          -- create, inspect or destroy, until its result is recorded
	result TEXT
) STRICT;
CREATE INDEX container_by_host ON container (host_id);
