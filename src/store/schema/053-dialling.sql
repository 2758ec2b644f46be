-- Of a consuming half: the other controller has been asked to register it, and so may have it.
ALTER TABLE remote_relation ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;

-- A relation that was removed by force, of whose end the offer's controller has yet to hear. It
-- belongs to no model, since it may outlive its own. The columns are its saas's and its half's.
CREATE TABLE farewell (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_uuid TEXT NOT NULL,
	offer_uuid TEXT NOT NULL,
	addresses TEXT NOT NULL,
	ca_cert TEXT NOT NULL,
	macaroon TEXT, -- encrypted
	change TEXT NOT NULL, -- what is to be published
	until INTEGER NOT NULL -- an uptime, at which it is given up
) STRICT;
