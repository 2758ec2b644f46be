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
