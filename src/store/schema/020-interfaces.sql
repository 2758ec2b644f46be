-- What its agent saw when it last connected, as status shows it. NULL until one has said.
ALTER TABLE machine ADD COLUMN interfaces TEXT;

-- An error's data, without the hook's output. NULL for other statuses.
ALTER TABLE status_history ADD COLUMN data TEXT;
