-- Only the next release has this, so only a restored database will open in this one.
CREATE TABLE next_release (id INTEGER PRIMARY KEY) STRICT;
