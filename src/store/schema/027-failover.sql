-- The answers to the latest changes, for a command that sends its call again. Only the oldest rows
-- are deleted, so the least id tells which may be missing.
CREATE TABLE receipt (
	id INTEGER PRIMARY KEY,
	call TEXT NOT NULL UNIQUE, -- USER/SESSION/SERIAL
	answer TEXT, -- encrypted; NULL if it was too large
	total INTEGER NOT NULL -- bytes, of this answer and of every earlier one
) STRICT;

-- The rest is used only in a cluster, where a line is committed before it reaches any file.

-- The number of the last line of each model's log.
CREATE TABLE log_head (
	model_id INTEGER PRIMARY KEY REFERENCES model ON DELETE CASCADE,
	last INTEGER NOT NULL
) STRICT;

-- Lines that the files of a majority may still lack.
CREATE TABLE log_batch (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES log_head ON DELETE CASCADE,
	last INTEGER NOT NULL,
	lines TEXT NOT NULL
) STRICT;
CREATE INDEX log_batch_by_model ON log_batch (model_id, last);

-- The last batch that each agent has sent, which it may send again to the next active member.
CREATE TABLE log_source (
	machine_id INTEGER PRIMARY KEY REFERENCES machine ON DELETE CASCADE,
	source INTEGER NOT NULL,
	serial INTEGER NOT NULL
) STRICT;
