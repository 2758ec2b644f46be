-- Commands that are disabled in a model.
CREATE TABLE block (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	name TEXT NOT NULL, -- destroy-model, remove-object or all
	message TEXT NOT NULL,
	UNIQUE (model_id, name)
) STRICT;

-- Who changed what. It holds names rather than references, so it outlives what it speaks of.
CREATE TABLE audit (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	time INTEGER NOT NULL,
	user TEXT NOT NULL,
	source TEXT NOT NULL,
	model TEXT NOT NULL,
	method TEXT NOT NULL,
	changes TEXT NOT NULL -- a list of texts
) STRICT;
