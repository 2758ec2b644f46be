-- Times are milliseconds since the epoch. JSON is canonical, so equal values are equal text.
-- Every row that belongs to a model has its model_id: that is how the feed finds the model.
-- Ids that memory or other tables refer to without a foreign key are AUTOINCREMENT, never reused.
-- force_at is when a forced removal stops waiting.

CREATE TABLE cloud (
	id INTEGER PRIMARY KEY,
	name TEXT NOT NULL UNIQUE,
	type TEXT NOT NULL,
	definition TEXT NOT NULL DEFAULT '{}' -- see spec/cloud.h
) STRICT;

CREATE TABLE controller (
	id INTEGER PRIMARY KEY CHECK (id = 1),
	uuid TEXT NOT NULL,
	name TEXT NOT NULL,
	life TEXT NOT NULL DEFAULT 'alive',
	cloud_id INTEGER NOT NULL REFERENCES cloud,
	base TEXT NOT NULL
) STRICT;

CREATE TABLE user (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL UNIQUE,
	display_name TEXT NOT NULL,
	password_hash TEXT,
	password_serial INTEGER NOT NULL DEFAULT 0, -- a login with an older one has ended
	registration_key TEXT, -- sealed; until a password is set
	disabled INTEGER NOT NULL DEFAULT 0,
	creator TEXT NOT NULL DEFAULT 'admin',
	access TEXT NOT NULL, -- to the controller: login, superuser or empty
	created INTEGER NOT NULL
) STRICT;

CREATE TABLE model (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	uuid TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	owner_id INTEGER NOT NULL REFERENCES user,
	cloud_id INTEGER NOT NULL REFERENCES cloud,
	region TEXT,
	credential_id INTEGER REFERENCES credential,
	is_controller INTEGER NOT NULL,
	life TEXT NOT NULL DEFAULT 'alive',
	force_at INTEGER,
	agent_version TEXT NOT NULL,
	config TEXT NOT NULL, -- only what was set on this model
	constraints TEXT NOT NULL DEFAULT '{}',
	created INTEGER NOT NULL,
	UNIQUE (owner_id, name)
) STRICT;
CREATE INDEX model_of_controller ON model (is_controller);

CREATE TABLE model_access (
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	user_id INTEGER NOT NULL REFERENCES user ON DELETE CASCADE,
	access TEXT NOT NULL, -- read, write or admin
	UNIQUE (model_id, user_id)
) STRICT;

-- Counters for names. They outlive what they count, and so tell "removed" from "never existed".
CREATE TABLE sequence (
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	name TEXT NOT NULL,
	next INTEGER NOT NULL,
	UNIQUE (model_id, name)
) STRICT;

CREATE TABLE machine (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model,
	name TEXT NOT NULL,
	parent_id INTEGER REFERENCES machine,
	life TEXT NOT NULL DEFAULT 'alive',
	force_at INTEGER,
	keep_instance INTEGER NOT NULL DEFAULT 0,
	is_controller INTEGER NOT NULL DEFAULT 0,
	clean INTEGER NOT NULL DEFAULT 1, -- it has never been given a unit
	base TEXT NOT NULL,
	constraints TEXT NOT NULL,
	placement TEXT,
	password_hash TEXT,
	host_keys TEXT NOT NULL DEFAULT '[]', -- sshd's
	agent_version TEXT, -- NULL until its agent first calls in
	instance_id TEXT,   -- this and the rest are NULL until it is provisioned
	hostname TEXT,
	address TEXT,
	hardware TEXT,
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX machine_by_parent ON machine (parent_id);
CREATE INDEX machine_clean ON machine (model_id) WHERE clean AND life = 'alive';

-- The intent to have one instance, stored before it is created and kept until it is seen gone.
-- It has its machine's id. After a forced removal it outlives machine and model, as a tombstone.
CREATE TABLE instance (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model, -- the controller's, once its own has gone
	model_uuid TEXT NOT NULL,
	machine TEXT NOT NULL,
	cloud_id INTEGER NOT NULL REFERENCES cloud,
	region TEXT,
	credential_id INTEGER REFERENCES credential,
	token TEXT NOT NULL,
	agent_password TEXT, -- kept for a repeated create, until one is recorded
	wanted INTEGER NOT NULL DEFAULT 1,
	kept INTEGER NOT NULL DEFAULT 0, -- once unwanted, it is unmarked and not destroyed
	provider_id TEXT,
	-- Its charms' LXD profiles as one (see spec/lxd_profile.h), and what it has been given.
	charm_profile TEXT NOT NULL DEFAULT '{}',
	applied_profile TEXT NOT NULL DEFAULT '{}',
	condition TEXT, -- unless it is running: starting, failed, stopped or missing
	attempts INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER,
	gave_up INTEGER NOT NULL DEFAULT 0,
	last_error TEXT
) STRICT;
CREATE INDEX instance_by_model ON instance (model_id);

CREATE TABLE charm (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	url TEXT NOT NULL,
	name TEXT NOT NULL,
	revision INTEGER NOT NULL,
	version TEXT,
	sha256 TEXT NOT NULL,
	size INTEGER NOT NULL,
	used INTEGER NOT NULL DEFAULT 0,
	created INTEGER NOT NULL,
	unused_since INTEGER,
	lxd_profile TEXT, -- from the document, which is too large to read for each unit
	hub_id TEXT, -- NULL for one that was uploaded
	document TEXT NOT NULL, -- see spec/charm.h
	UNIQUE (model_id, url)
) STRICT;
CREATE INDEX charm_by_name ON charm (model_id, name, revision);
CREATE INDEX charm_by_sha256 ON charm (sha256);

CREATE TABLE application (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model,
	name TEXT NOT NULL,
	life TEXT NOT NULL DEFAULT 'alive',
	force_at INTEGER,
	subordinate INTEGER NOT NULL,
	base TEXT NOT NULL,
	constraints TEXT NOT NULL,
	exposed TEXT NOT NULL DEFAULT '{}', -- see model/exposure.h
	revision_id INTEGER REFERENCES revision ON DELETE SET NULL, -- what new units run
	leader_id INTEGER REFERENCES unit,
	term INTEGER NOT NULL DEFAULT 0,
	-- A leader that was forced out may not know it yet.
	vacant_until INTEGER,
	deposed_machine_id INTEGER,
	successor_id INTEGER, -- the unit that the operator wants next
	leader_settings TEXT NOT NULL DEFAULT '{}',
	leader_settings_version INTEGER NOT NULL DEFAULT 0,
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX application_by_revision ON application (revision_id);
CREATE INDEX application_by_leader ON application (leader_id);
CREATE INDEX application_by_deposed ON application (deposed_machine_id)
	WHERE deposed_machine_id IS NOT NULL;

-- What it runs is never updated.
CREATE TABLE revision (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application ON DELETE CASCADE,
	number INTEGER NOT NULL,
	charm_id INTEGER NOT NULL REFERENCES charm,
	channel TEXT, -- that a hub's charm is refreshed from
	trust INTEGER NOT NULL,
	undone INTEGER NOT NULL DEFAULT 0, -- its rollout failed
	author TEXT NOT NULL,
	created INTEGER NOT NULL,
	config TEXT NOT NULL, -- only what was set
	UNIQUE (application_id, number)
) STRICT;
CREATE INDEX revision_by_charm ON revision (charm_id);

CREATE TABLE endpoint (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application ON DELETE CASCADE,
	name TEXT NOT NULL,
	role TEXT NOT NULL, -- provider, requirer or peer
	interface TEXT NOT NULL,
	scope TEXT NOT NULL, -- global or container
	max_relations INTEGER NOT NULL, -- 0: any number
	optional INTEGER NOT NULL,
	UNIQUE (application_id, name)
) STRICT;

CREATE TABLE unit (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application,
	machine_id INTEGER NOT NULL REFERENCES machine,
	principal_id INTEGER REFERENCES unit,
	revision_id INTEGER NOT NULL REFERENCES revision,
	life TEXT NOT NULL DEFAULT 'alive', -- dead once it has run its last hook
	force_at INTEGER,
	force_charm TEXT, -- swap or undo: change its charm even under a failed hook
	resolved_serial INTEGER NOT NULL DEFAULT 0,
	resolved TEXT, -- retry or skip, until the agent answers
	workload_version TEXT NOT NULL DEFAULT '',
	ports TEXT NOT NULL DEFAULT '[]',
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX unit_by_application ON unit (application_id);
CREATE INDEX unit_by_machine ON unit (machine_id);
CREATE INDEX unit_by_principal ON unit (principal_id);
CREATE INDEX unit_by_revision ON unit (revision_id);

-- Each unit's last commit that would do harm if it were repeated.
CREATE TABLE hook_commit (
	unit_id INTEGER PRIMARY KEY REFERENCES unit ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	token TEXT NOT NULL
) STRICT;

CREATE TABLE relation (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model,
	number INTEGER NOT NULL,
	name TEXT NOT NULL, -- Juju's key: "requirer:endpoint provider:endpoint"
	life TEXT NOT NULL DEFAULT 'alive',
	force_at INTEGER,
	is_peer INTEGER NOT NULL,
	scope TEXT NOT NULL,
	interface TEXT NOT NULL,
	created INTEGER NOT NULL,
	UNIQUE (model_id, number),
	UNIQUE (model_id, name)
) STRICT;

-- One side of a relation, with its application's bag.
CREATE TABLE relation_end (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	relation_id INTEGER NOT NULL REFERENCES relation ON DELETE CASCADE,
	application_id INTEGER NOT NULL REFERENCES application,
	endpoint TEXT NOT NULL,
	role TEXT NOT NULL,
	version INTEGER NOT NULL DEFAULT 0,
	data TEXT NOT NULL DEFAULT '{}',
	UNIQUE (relation_id, application_id)
) STRICT;
CREATE INDEX relation_end_by_application ON relation_end (application_id, endpoint);

-- Every pair that was ever related, in both orders, so that removing it again is no error.
CREATE TABLE relation_record (
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	application TEXT NOT NULL,
	other_application TEXT NOT NULL,
	endpoint TEXT NOT NULL,
	other_endpoint TEXT NOT NULL,
	UNIQUE (model_id, application, other_application, endpoint, other_endpoint)
) STRICT;

-- A unit in a relation, with its bag. It stays readable after the unit has left or gone.
CREATE TABLE member (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	relation_id INTEGER NOT NULL REFERENCES relation ON DELETE CASCADE,
	unit TEXT NOT NULL,
	unit_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL,
	principal TEXT, -- names the container, in a container-scoped relation
	state TEXT NOT NULL DEFAULT 'joined', -- then departing, then left
	left_at INTEGER,
	version INTEGER NOT NULL DEFAULT 1,
	data TEXT NOT NULL,
	UNIQUE (unit_id, relation_id)
) STRICT;
CREATE INDEX member_by_relation ON member (relation_id, left_at);
CREATE INDEX member_by_machine ON member (machine_id, relation_id);

-- Kinds are in model/status.h.
CREATE TABLE status (
	model_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	entity_id INTEGER NOT NULL,
	serial INTEGER NOT NULL,
	status TEXT NOT NULL,
	message TEXT NOT NULL,
	data TEXT NOT NULL,
	since INTEGER NOT NULL,
	UNIQUE (entity_id, kind)
) STRICT;

CREATE TABLE status_history (
	model_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	entity_id INTEGER NOT NULL,
	serial INTEGER NOT NULL,
	status TEXT NOT NULL,
	message TEXT NOT NULL,
	since INTEGER NOT NULL,
	UNIQUE (entity_id, kind, serial)
) STRICT;

-- Why an entity is not yet as it should be. Kinds are in model/entity.h.
CREATE TABLE wait (
	model_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	entity_id INTEGER NOT NULL,
	name TEXT NOT NULL,
	reason TEXT NOT NULL,
	since INTEGER NOT NULL,
	blocker_kind TEXT,
	blocker_id INTEGER,
	last_error TEXT,
	attempts INTEGER NOT NULL,
	next_try INTEGER,
	remedy TEXT,
	failed INTEGER NOT NULL, -- it needs a person
	UNIQUE (entity_id, kind)
) STRICT;
CREATE INDEX wait_by_model ON wait (model_id, failed);

CREATE TABLE operation (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	number INTEGER NOT NULL,
	summary TEXT NOT NULL,
	refusal TEXT, -- why the first task that could not be made was not
	enqueued INTEGER NOT NULL,
	UNIQUE (model_id, number)
) STRICT;

CREATE TABLE task (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	operation_id INTEGER NOT NULL REFERENCES operation ON DELETE CASCADE,
	receiver TEXT NOT NULL, -- a unit's or a machine's name
	machine_id INTEGER NOT NULL,
	unit_id INTEGER,
	name TEXT NOT NULL,
	parallel INTEGER NOT NULL,
	execution_group TEXT NOT NULL,
	state TEXT NOT NULL DEFAULT 'pending',
	message TEXT NOT NULL DEFAULT '',
	enqueued INTEGER NOT NULL,
	started INTEGER,
	completed INTEGER,
	parameters TEXT NOT NULL,
	results TEXT,
	UNIQUE (model_id, number)
) STRICT;
CREATE INDEX task_by_operation ON task (operation_id);
CREATE INDEX task_unfinished ON task (machine_id) WHERE completed IS NULL;
