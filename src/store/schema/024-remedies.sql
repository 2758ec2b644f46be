-- start-machine has asked for it, until the cloud answers; and why the last start failed.
ALTER TABLE instance ADD COLUMN start_wanted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE instance ADD COLUMN start_error TEXT;

-- With `resolved`: what the agent said of the hook that it is to kill first.
ALTER TABLE unit ADD COLUMN resolved_kill TEXT;
