-- Auto-prune was on when the revisions before this one were superseded. So they go once no unit
-- tracks them, even though it has been turned off since.
ALTER TABLE secret ADD COLUMN prune_before INTEGER NOT NULL DEFAULT 0;
