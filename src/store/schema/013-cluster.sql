-- The members of a cluster; a single controller has none. The id is dqlite's, where only 1 can
-- found a cluster.
CREATE TABLE controller_node (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL UNIQUE REFERENCES machine,
	address TEXT, -- host:port; NULL until it has been told to listen
	wanted INTEGER NOT NULL DEFAULT 1,
	-- The rest is what the active member has seen.
	voting INTEGER NOT NULL DEFAULT 0,
	reachable INTEGER NOT NULL DEFAULT 0,
	active INTEGER NOT NULL DEFAULT 0,
	version TEXT,
	last_error TEXT
) STRICT;

-- An instance that was being created when another member took over. The deposed one may be frozen
-- in the middle of that call, so the cloud is searched for the token until it cannot be.
CREATE TABLE late_create (
	id INTEGER PRIMARY KEY, -- the instance's, which this may outlive
	model_uuid TEXT NOT NULL,
	token TEXT NOT NULL,
	cloud_id INTEGER NOT NULL REFERENCES cloud ON DELETE CASCADE,
	region TEXT,
	credential_id INTEGER REFERENCES credential ON DELETE CASCADE,
	kept_instance TEXT, -- that the user has taken over
	suspects TEXT NOT NULL, -- a list of the deposed members that have not been seen to restart
	cleared INTEGER, -- when that list became empty
	due INTEGER NOT NULL,
	searches INTEGER NOT NULL DEFAULT 0
) STRICT;
