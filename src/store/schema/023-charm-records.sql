-- The URL that each pruned local charm had, which a bundle with that content gives it again.
CREATE TABLE charm_record (
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	sha256 TEXT NOT NULL,
	url TEXT NOT NULL,
	revision INTEGER NOT NULL,
	UNIQUE (model_id, sha256)
) STRICT;
