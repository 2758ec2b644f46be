-- What was set with controller-config or at bootstrap. It has no row until then.
CREATE TABLE controller_config (
	id INTEGER PRIMARY KEY CHECK (id = 1),
	config TEXT NOT NULL
) STRICT;

-- A superuser needs no row here.
CREATE TABLE cloud_access (
	id INTEGER PRIMARY KEY,
	cloud_id INTEGER NOT NULL REFERENCES cloud ON DELETE CASCADE,
	user_id INTEGER NOT NULL REFERENCES user ON DELETE CASCADE,
	access TEXT NOT NULL CHECK (access IN ('add-model', 'admin')),
	UNIQUE (user_id, cloud_id)
) STRICT;
