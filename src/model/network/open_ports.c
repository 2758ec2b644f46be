#include "model/network/open_ports.h"

#include "proto/documents.h"

static struct port_range range_in(const struct row *port)
{
	return (struct port_range){ .protocol = row_text(port, "protocol"),
				    .from = row_int(port, "from_port"),
				    .to = row_int(port, "to_port") };
}

json_t *open_ports_of(struct txn *tx, const struct row *unit)
{
	json_t *ports = json_keep(tx->arena, json_array());

	SQL_EACH (port, tx,
		  "SELECT * FROM open_port WHERE unit_id = ?"
		  " ORDER BY protocol, from_port, to_port, endpoint",
		  row_id(unit))
		json_push(ports, ENCODE(opened_port, range_in(port), row_text(port, "endpoint")));
	return ports;
}

static bool check_free(struct txn *tx, const struct row *unit, struct port_range range,
		       struct err *e)
{
	const char *neighbour = sql_text(
		tx,
		"SELECT name FROM unit JOIN open_port ON unit_id = unit.id"
		" WHERE machine_id = ? AND unit.id != ? AND protocol = ? AND protocol != 'icmp'"
		" AND from_port <= ? AND to_port >= ?",
		row_int(unit, "machine_id"), row_id(unit), range.protocol, range.to, range.from);

	return !neighbour || err_set(e, ERR_ALREADY_EXISTS,
				     "cannot open %s: it conflicts with a port of unit \"%s\"",
				     port_range_format(tx->arena, range), neighbour);
}

/* A row that stays is not written, so an equal list wakes nobody. */
void open_ports_store(struct txn *tx, int64_t unit_id, const json_t *ports)
{
	sql_exec(tx,
		 "DELETE FROM open_port WHERE unit_id = ?"
		 " AND (protocol, from_port, to_port, endpoint) NOT IN"
		 " (SELECT value ->> 'protocol', value ->> 'from', value ->> 'to',"
		 "  value ->> 'endpoint' FROM json_each(?))",
		 unit_id, ports);
	sql_exec(tx,
		 "INSERT OR IGNORE INTO open_port (model_id, unit_id, protocol, from_port, to_port,"
		 "  endpoint) SELECT model_id, unit.id, value ->> 'protocol', value ->> 'from',"
		 "  value ->> 'to', value ->> 'endpoint' FROM unit, json_each(?) WHERE unit.id = ?",
		 ports, unit_id);
}

bool open_ports_set(struct txn *tx, const struct row *unit, const json_t *ports, struct err *e)
{
	json_t *checked = json_keep(tx->arena, json_array());

	if (json_array_size(ports) > OPEN_PORT_RANGES_MAX)
		return err_set(e, ERR_LIMIT, "a unit opens at most %d port ranges",
			       OPEN_PORT_RANGES_MAX);
	JSON_EACH (entry, ports) {
		struct opened_port port = DECODE(opened_port, entry);

		if (!port_range_check(port.range, e) || !check_free(tx, unit, port.range, e))
			return false;
		json_push(checked, ENCODE_STRUCT(opened_port, &port));
	}
	open_ports_store(tx, row_id(unit), checked);
	return true;
}

struct strings open_ports_list(struct txn *tx, const struct row *unit)
{
	struct strings texts = { 0 };

	SQL_EACH (port, tx,
		  "SELECT DISTINCT protocol, from_port, to_port FROM open_port WHERE unit_id = ?"
		  " ORDER BY protocol, from_port, to_port",
		  row_id(unit))
		strings_add(tx->arena, &texts, port_range_format(tx->arena, range_in(port)));
	return texts;
}

bool open_ports_match(struct txn *tx, const struct row *unit, const char *text)
{
	struct port_range range;
	struct err not_a_port;

	if (!port_range_parse(text, &range, &not_a_port))
		return false;

	bool udp_too = !strchr(text, '/') && range.from > 0;
	return sql_int(tx,
		       "SELECT 1 FROM open_port WHERE unit_id = ? AND protocol IN (?, ?)"
		       " AND from_port <= ? AND to_port >= ?",
		       row_id(unit), range.protocol, udp_too ? "udp" : range.protocol, range.to,
		       range.from);
}
