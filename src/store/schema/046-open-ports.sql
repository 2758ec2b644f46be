-- The ranges that a unit has opened. Those of ICMP are -1 to -1.
CREATE TABLE open_port (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	unit_id INTEGER NOT NULL REFERENCES unit ON DELETE CASCADE,
	protocol TEXT NOT NULL CHECK (protocol IN ('tcp', 'udp', 'icmp')),
	from_port INTEGER NOT NULL,
	to_port INTEGER NOT NULL,
	endpoint TEXT NOT NULL, -- '' is all of them
	UNIQUE (unit_id, protocol, from_port, to_port, endpoint)
) STRICT;

INSERT OR IGNORE INTO open_port (model_id, unit_id, protocol, from_port, to_port, endpoint)
SELECT model_id, unit.id, value ->> 'protocol', value ->> 'from', value ->> 'to',
	coalesce(value ->> 'endpoint', '')
FROM unit, json_each(ports);

ALTER TABLE unit DROP COLUMN ports;
