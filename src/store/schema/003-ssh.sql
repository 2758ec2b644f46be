-- A machine that is an existing host. It has this row, with its id, in place of an instance.
-- After a forced removal the row outlives machine and model, so that the agent can still be told.
CREATE TABLE manual_host (
	id INTEGER PRIMARY KEY,
	model_uuid TEXT NOT NULL,
	machine TEXT NOT NULL,
	nonce TEXT NOT NULL,
	token TEXT NOT NULL, -- of the mark on the host
	password_hash TEXT,  -- its agent's; NULL until a script has been given out
	leaving INTEGER NOT NULL DEFAULT 0,
	last_error TEXT,
	UNIQUE (model_uuid, machine)
) STRICT;
