-- What its agent saw when it last connected, as status shows it. NULL until one has said.
ALTER TABLE machine ADD COLUMN interfaces TEXT;
