-- Notes that clients keep on an entity. They go with it.
CREATE TABLE annotation (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	tag TEXT NOT NULL,
	application_id INTEGER REFERENCES application ON DELETE CASCADE,
	machine_id INTEGER REFERENCES machine ON DELETE CASCADE,
	unit_id INTEGER REFERENCES unit ON DELETE CASCADE,
	data TEXT NOT NULL,
	UNIQUE (model_id, tag)
) STRICT;
CREATE INDEX annotation_by_application ON annotation (application_id);
CREATE INDEX annotation_by_machine ON annotation (machine_id);
CREATE INDEX annotation_by_unit ON annotation (unit_id);
