-- The order in which machines joined a cohort that is spread over zones. Commands write it, so the
-- zone that a machine gets does not depend on which of them the cloud makes first.
CREATE TABLE zone_turn (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	model_id INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
	application_id INTEGER REFERENCES application ON DELETE CASCADE,
	cohort TEXT NOT NULL, -- the application's name, or the constraints of machines that have none
	machine_id INTEGER NOT NULL, -- which may have gone
	machine TEXT NOT NULL, -- its name
	is_spread INTEGER NOT NULL, -- otherwise it was placed in another way, and only counts
	zone TEXT, -- once it is made
	left_before INTEGER -- the first turn that it did not count for
);
CREATE INDEX zone_turn_by_cohort ON zone_turn (model_id, cohort);
CREATE INDEX zone_turn_by_application ON zone_turn (application_id);
CREATE INDEX zone_turn_by_machine ON zone_turn (machine_id);
