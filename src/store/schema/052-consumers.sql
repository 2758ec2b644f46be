-- Each relation that another controller has registered. It outlasts the relation, so that a
-- consumer that was away hears of the end, and cannot bring the relation back.
CREATE TABLE registration (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL,
	offer_id INTEGER NOT NULL REFERENCES offer ON DELETE CASCADE,
	token TEXT NOT NULL,
	model_uuid TEXT NOT NULL, -- the consumer's
	user_id INTEGER NOT NULL,
	UNIQUE (model_id, token)
) STRICT;
CREATE INDEX registration_by_offer ON registration (offer_id, user_id, model_uuid);
CREATE INDEX remote_relation_by_consumer ON remote_relation (application_token) WHERE external;

-- A secret of another controller's has a row too, with no revisions, for its readers here to refer
-- to. Its application is the saas, and its name is //MODEL_UUID/ID.
ALTER TABLE secret ADD COLUMN external INTEGER NOT NULL DEFAULT 0;

-- A remote application has no rows of `unit`, so a grant to one of its units has the number.
ALTER TABLE secret_grant ADD COLUMN remote_unit INTEGER;

-- As secret_reader, for a unit of another controller's.
CREATE TABLE secret_external_reader (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	secret_id INTEGER NOT NULL REFERENCES secret ON DELETE CASCADE,
	relation_id INTEGER NOT NULL REFERENCES relation ON DELETE CASCADE,
	number INTEGER NOT NULL, -- the unit's
	tracks INTEGER NOT NULL,
	UNIQUE (relation_id, number, secret_id)
) STRICT;
CREATE INDEX secret_external_reader_by_secret ON secret_external_reader (secret_id);
