-- Storage directives are part of a revision: {STORE: {pool, size, count}}. The storage_directive
-- table follows the application's revision, as its endpoints do.
ALTER TABLE revision ADD COLUMN storage TEXT NOT NULL DEFAULT '{}';
UPDATE revision SET storage = (
	SELECT json_group_object(store, json_object('count', count, 'pool', pool, 'size', d.size))
	FROM storage_directive d, charm
	WHERE d.application_id = revision.application_id AND charm.id = revision.charm_id
	AND store IN (SELECT key FROM json_each(document, '$.meta.storage'))
);
-- An undone rollout used to leave these behind.
DELETE FROM storage_directive WHERE NOT EXISTS (
	SELECT 1 FROM application JOIN revision ON revision.id = revision_id,
		json_each(revision.storage) AS directive
	WHERE application.id = storage_directive.application_id AND directive.key = store
);

-- The revision whose change attached it, if one did.
ALTER TABLE storage_attachment ADD COLUMN brought_by INTEGER;

-- The unit that it was taken from when its application went back, until it is attached again.
ALTER TABLE storage ADD COLUMN former_unit_id INTEGER;
-- An undone rollout made it, so it goes unless it turns out to hold data.
ALTER TABLE storage ADD COLUMN discard INTEGER NOT NULL DEFAULT 0;
CREATE INDEX storage_by_former_unit ON storage (former_unit_id) WHERE former_unit_id IS NOT NULL;

-- The revision that a rolling rollback returns to.
ALTER TABLE rollout ADD COLUMN recalled_revision_id INTEGER;
-- Storage from this id on was made since it began.
ALTER TABLE rollout ADD COLUMN first_storage_id INTEGER;

-- The units that were not active when a rollout began, until it ends. They need get no better.
CREATE TABLE rollout_baseline (
	unit_id INTEGER PRIMARY KEY REFERENCES unit ON DELETE CASCADE,
	model_id INTEGER NOT NULL,
	status TEXT NOT NULL
) STRICT;
