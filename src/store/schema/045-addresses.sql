-- A machine's link-layer devices, as its agent last reported them.
CREATE TABLE network_device (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
	name TEXT NOT NULL,
	type TEXT NOT NULL DEFAULT 'ethernet'
		CHECK (type IN ('ethernet', '802.1q', 'bond', 'bridge', 'vxlan')),
	mac_address TEXT NOT NULL,
	mtu INTEGER NOT NULL DEFAULT 0,
	parent TEXT, -- the bridge or bond that it is a port of, or what a VLAN is on
	is_up INTEGER NOT NULL DEFAULT 1,
	gateway TEXT,
	UNIQUE (machine_id, name)
) STRICT;

-- An address that both the agent and the cloud report has a row for each.
CREATE TABLE address (
	id INTEGER PRIMARY KEY,
	model_id INTEGER NOT NULL,
	machine_id INTEGER NOT NULL REFERENCES machine ON DELETE CASCADE,
	origin TEXT NOT NULL CHECK (origin IN ('machine', 'provider')),
	value TEXT NOT NULL, -- a manual host's may be a name
	position INTEGER NOT NULL DEFAULT 0, -- in the cloud's list
	device_name TEXT, -- NULL until the agent has reported the address
	cidr TEXT, -- the same, but an agent before 3.6.101 gives none
	secondary INTEGER NOT NULL DEFAULT 0,
	-- Not one that the machine has lost, nor one that means something only inside it.
	usable INTEGER NOT NULL DEFAULT 1,
	subnet_id INTEGER REFERENCES subnet ON DELETE SET NULL, -- only if it is usable
	UNIQUE (machine_id, origin, value)
) STRICT;
CREATE INDEX address_by_model ON address (model_id);
CREATE INDEX address_by_subnet ON address (subnet_id);

INSERT INTO network_device (model_id, machine_id, name, mac_address, gateway)
SELECT model_id, machine.id, device.key, device.value ->> 'mac-address', device.value ->> 'gateway'
FROM machine, json_each(interfaces) AS device;

-- A machine with a loopback address that none of its devices has is a view of its host.
INSERT OR IGNORE INTO address (model_id, machine_id, origin, value, device_name, usable)
SELECT model_id, machine.id, 'machine', held.value, device.key,
	held.value IS machine.address OR (
		coalesce(machine.address, '') NOT GLOB '127.*'
		AND device.key NOT IN ('lxdbr0', 'lxcbr0', 'incusbr0', 'virbr0', 'docker0'))
FROM machine, json_each(interfaces) AS device, json_each(device.value, '$."ip-addresses"') AS held;

INSERT INTO address (model_id, machine_id, origin, value, device_name)
SELECT model_id, id, 'provider', machine.address,
	(SELECT device_name FROM address WHERE machine_id = machine.id AND value = machine.address)
FROM machine WHERE machine.address != '' AND (NOT is_controller OR password_hash IS NOT NULL);

ALTER TABLE machine DROP COLUMN interfaces;
-- Its `address` is the private one. This is NULL unless the public one is another.
ALTER TABLE machine ADD COLUMN public_address TEXT;

-- What the unit's relation data was last given, which tells that from what its charm wrote.
ALTER TABLE relation_unit ADD COLUMN address TEXT;
UPDATE relation_unit SET address = (SELECT nullif(address, '') FROM machine WHERE id = machine_id);
