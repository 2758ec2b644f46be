CREATE TABLE space (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	number INTEGER NOT NULL, -- Juju's id. 0 is alpha, which every model has
	name TEXT NOT NULL,
	provider_id TEXT, -- of one that is the cloud's own
	UNIQUE (model_id, number),
	UNIQUE (model_id, name)
) STRICT;

INSERT INTO space (model_id, number, name) SELECT id, 0, 'alpha' FROM model;

CREATE TABLE subnet (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	number INTEGER NOT NULL, -- Juju's id
	cidr TEXT NOT NULL, -- as cidr_format writes it
	space_id INTEGER NOT NULL REFERENCES space ON DELETE CASCADE,
	provider_id TEXT NOT NULL DEFAULT '',
	provider_network_id TEXT NOT NULL DEFAULT '',
	network TEXT NOT NULL DEFAULT '', -- what a NIC is attached to, such as a bridge
	vlan_tag INTEGER NOT NULL DEFAULT 0,
	zones TEXT NOT NULL DEFAULT '[]',
	UNIQUE (model_id, number),
	UNIQUE (model_id, cidr)
) STRICT;
CREATE INDEX subnet_by_space ON subnet (space_id);

-- An endpoint without a row is bound as the endpoint '' is, and that without one to alpha.
CREATE TABLE binding (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application ON DELETE CASCADE,
	endpoint TEXT NOT NULL,
	space_id INTEGER NOT NULL REFERENCES space ON DELETE CASCADE,
	UNIQUE (application_id, endpoint)
) STRICT;
CREATE INDEX binding_by_space ON binding (space_id);

-- The spaces that a machine was asked to be in. Never alpha.
CREATE TABLE machine_space (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
	space_id INTEGER NOT NULL REFERENCES space ON DELETE CASCADE,
	UNIQUE (machine_id, space_id)
) STRICT;
CREATE INDEX machine_space_by_space ON machine_space (space_id);

-- {ENDPOINT: a space's number}. The table `binding` follows the application's current edition.
ALTER TABLE edition ADD COLUMN bindings TEXT NOT NULL DEFAULT '{}';

-- The listings of a model's subnets by its cloud. Without a row, the first is still to come.
CREATE TABLE subnet_discovery (
	model_id INTEGER PRIMARY KEY REFERENCES model ON DELETE CASCADE,
	wanted INTEGER NOT NULL DEFAULT 1, -- these two number the listings
	recorded INTEGER NOT NULL DEFAULT 0,
	attempts INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER,
	last_error TEXT
) STRICT;
