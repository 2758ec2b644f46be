CREATE TABLE storage_pool (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	name TEXT NOT NULL,
	provider TEXT NOT NULL,
	attributes TEXT NOT NULL,
	UNIQUE (model_id, name)
) STRICT;

-- What each new unit of an application gets, for one store of its charm. Sizes are MiB.
CREATE TABLE storage_directive (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application ON DELETE CASCADE,
	store TEXT NOT NULL,
	declared TEXT NOT NULL, -- the charm's entry for it: see spec/charm_needs.c
	pool TEXT NOT NULL,
	size INTEGER NOT NULL,
	count INTEGER NOT NULL,
	UNIQUE (application_id, store)
) STRICT;

CREATE TABLE storage (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model,
	name TEXT NOT NULL, -- data/0
	store TEXT NOT NULL,
	number INTEGER NOT NULL,
	kind TEXT NOT NULL, -- filesystem or block
	pool TEXT NOT NULL,
	provider TEXT NOT NULL,
	attributes TEXT NOT NULL,
	size INTEGER NOT NULL,
	token TEXT NOT NULL, -- marks what is made for it
	persistent INTEGER NOT NULL, -- it is the cloud's, and can move between machines
	life TEXT NOT NULL DEFAULT 'alive',
	released INTEGER NOT NULL DEFAULT 0, -- when it goes, its data stays
	machine_id INTEGER REFERENCES machine, -- where it is, or may be by now

	-- The step that its agent or its cloud was last given, and how that went.
	step TEXT NOT NULL DEFAULT 'detach', -- attach, detach or destroy
	serial INTEGER NOT NULL DEFAULT 0,
	since INTEGER NOT NULL,
	attachment_id INTEGER, -- that the last attach was for
	location TEXT,
	read_only INTEGER NOT NULL DEFAULT 0,
	done INTEGER NOT NULL DEFAULT 1,
	made INTEGER NOT NULL DEFAULT 0, -- it has held data, so it is never made afresh
	attempts INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER,
	last_error TEXT, -- without retry_at, trying again cannot help
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX storage_by_machine ON storage (machine_id);

-- They are served in the order of their ids, and at most the last of a storage is alive.
CREATE TABLE storage_attachment (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	storage_id INTEGER NOT NULL REFERENCES storage,
	unit_id INTEGER NOT NULL REFERENCES unit ON DELETE CASCADE,
	machine_id INTEGER NOT NULL,
	location TEXT NOT NULL,
	read_only INTEGER NOT NULL,
	life TEXT NOT NULL DEFAULT 'alive',
	force_at INTEGER,
	ready INTEGER NOT NULL DEFAULT 0 -- its unit may use it
) STRICT;
CREATE INDEX storage_attachment_by_storage ON storage_attachment (storage_id);
CREATE INDEX storage_attachment_by_unit ON storage_attachment (unit_id);
CREATE INDEX storage_attachment_by_machine ON storage_attachment (machine_id);

-- The intent to have a cloud's volume. It has its storage's id, and is kept as an instance is.
CREATE TABLE volume (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model, -- the controller's, once its own has gone
	model_uuid TEXT NOT NULL,
	name TEXT NOT NULL, -- LXD-POOL:VOLUME
	cloud_id INTEGER NOT NULL REFERENCES cloud,
	region TEXT,
	credential_id INTEGER REFERENCES credential,
	token TEXT NOT NULL,
	wanted INTEGER NOT NULL DEFAULT 1,
	kept INTEGER NOT NULL DEFAULT 0, -- only our mark is to go
	attempts INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER,
	last_error TEXT
) STRICT;
CREATE INDEX volume_by_model ON volume (model_id);
