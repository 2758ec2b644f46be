-- What the script that prepares an instance last said: the step that it is in, or why it gave up.
ALTER TABLE instance ADD COLUMN setup_step TEXT;
ALTER TABLE instance ADD COLUMN setup_error TEXT;

-- For a need that leaves no other trace: the agent has been sent a change that it ignores.
ALTER TABLE missing_capability ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
