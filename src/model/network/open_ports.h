/* The ports that units have opened. A list of them is [{endpoint, protocol, from, to}]. */
#pragma once

#include "store/sql.h"

#define OPEN_PORT_RANGES_MAX 4096 /* for each unit */

/* In a query of `unit`, the text of its list. */
#define OPEN_PORTS_OF_UNIT                                                                 \
	"(SELECT json_group_array(json_object('endpoint', endpoint, 'protocol', protocol," \
	" 'from', from_port, 'to', to_port)) FROM open_port WHERE unit_id = unit.id)"

/* Its list, which belongs to the arena. */
json_t *open_ports_of(struct txn *tx, const struct row *unit);
/* Replaces the unit's list. Refused if it overlaps another unit's on the machine. */
MUST_USE bool open_ports_set(struct txn *tx, const struct row *unit, const json_t *ports,
			     struct err *e);
/* The same for a list that was checked before. */
void open_ports_store(struct txn *tx, int64_t unit_id, const json_t *ports);

/* "80/tcp", each once, by protocol and then by number. */
struct strings open_ports_list(struct txn *tx, const struct row *unit);
/* Whether the text, such as 80 or 80/tcp, names a port that the unit has open. */
bool open_ports_match(struct txn *tx, const struct row *unit, const char *text);
