-- A remote application stands for one in another model. It has endpoints and relations, but no
-- charm, and its units are only rows of relation_unit, with no machine.
ALTER TABLE application ADD COLUMN remote TEXT CHECK (remote IN ('saas', 'consumer'));
-- From a suspension until it is resumed and its units have all left. They see it as dying.
ALTER TABLE relation ADD COLUMN halted INTEGER NOT NULL DEFAULT 0;

CREATE TABLE offer (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	uuid TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	application_id INTEGER NOT NULL REFERENCES application,
	description TEXT NOT NULL,
	-- Its application's, kept here so that one row changes however many consume it.
	status TEXT NOT NULL DEFAULT 'unknown',
	message TEXT NOT NULL DEFAULT '',
	since INTEGER NOT NULL,
	UNIQUE (model_id, name)
) STRICT;
CREATE INDEX offer_by_application ON offer (application_id);

CREATE TABLE offer_endpoint (
	model_id INTEGER NOT NULL,
	offer_id INTEGER NOT NULL REFERENCES offer ON DELETE CASCADE,
	endpoint TEXT NOT NULL,
	UNIQUE (offer_id, endpoint)
) STRICT;

CREATE TABLE offer_access (
	model_id INTEGER NOT NULL,
	offer_id INTEGER NOT NULL REFERENCES offer ON DELETE CASCADE,
	user_id INTEGER REFERENCES user ON DELETE CASCADE, -- NULL: everyone@external
	access TEXT NOT NULL CHECK (access IN ('read', 'consume', 'admin')),
	UNIQUE (offer_id, user_id)
) STRICT;
CREATE INDEX offer_access_by_user ON offer_access (user_id);

-- An offer as the model that consumes it knows it.
CREATE TABLE saas (
	id INTEGER PRIMARY KEY REFERENCES application ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	url TEXT NOT NULL,
	offer_uuid TEXT NOT NULL,
	model_uuid TEXT NOT NULL, -- the offer's
	user_id INTEGER, -- whose access it uses, if the offer is on this controller
	consume_version INTEGER NOT NULL,

	-- The rest is for an offer on another controller. Each has its own copy, so that no user
	-- can send another's macaroon elsewhere.
	controller_uuid TEXT,
	controller_alias TEXT,
	addresses TEXT, -- a list
	ca_cert TEXT,
	macaroon TEXT, -- encrypted
	status TEXT NOT NULL DEFAULT 'unknown',
	message TEXT NOT NULL DEFAULT '',
	since INTEGER NOT NULL
) STRICT;
CREATE INDEX saas_by_offer ON saas (offer_uuid);
CREATE INDEX saas_by_model ON saas (model_id);
CREATE INDEX saas_by_user ON saas (user_id) WHERE user_id IS NOT NULL;

-- One model's half of a relation across models.
CREATE TABLE remote_relation (
	id INTEGER PRIMARY KEY REFERENCES relation ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	application_id INTEGER NOT NULL, -- the model's own
	remote_id INTEGER NOT NULL, -- the remote application
	offered INTEGER NOT NULL, -- this is the offering half
	offer_uuid TEXT NOT NULL,
	model_uuid TEXT NOT NULL, -- the other half's
	token TEXT NOT NULL,
	application_token TEXT NOT NULL, -- the consuming application's
	consume_version INTEGER NOT NULL,
	user_id INTEGER, -- whose access it uses, in the offering half
	username TEXT,
	via TEXT, -- where the consumer's connections come from: CIDRs, with commas between
	suspended INTEGER NOT NULL DEFAULT 0,
	message TEXT NOT NULL DEFAULT '', -- why
	since INTEGER NOT NULL,

	-- The other half, if that is on this controller and has not gone.
	twin_id INTEGER REFERENCES relation ON DELETE SET NULL,

	external INTEGER NOT NULL, -- the other half is on another controller. The rest is for that
	released INTEGER NOT NULL DEFAULT 0, -- that controller knows that the relation is ending
	ingress TEXT, -- as `via`: what that controller has said of its units
	offer_token TEXT, -- these two are the consuming half's, once it has registered
	macaroon TEXT, -- encrypted
	UNIQUE (model_id, token)
) STRICT;
CREATE INDEX remote_relation_by_twin ON remote_relation (twin_id);
CREATE INDEX remote_relation_by_offer ON remote_relation (offer_uuid, offered);
CREATE INDEX remote_relation_by_user ON remote_relation (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX remote_relation_by_application ON remote_relation (application_id);
CREATE INDEX remote_relation_by_remote ON remote_relation (remote_id);
