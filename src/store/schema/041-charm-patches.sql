-- If set, the charm's file is a patch (spec/charm/patch.h) to that charm, whose file is whole.
ALTER TABLE charm ADD COLUMN original_id INTEGER REFERENCES charm;
CREATE INDEX charm_by_original ON charm (original_id) WHERE original_id IS NOT NULL;
