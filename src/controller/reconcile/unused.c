/*
 * Forgets charms and resources that no edition has had for a while. The delay lets an upload
 * reach its deploy, and a removed application be deployed again. A patch keeps its original.
 */

#include "base/clock.h"
#include "controller/reconcile/reconciler.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/core/model.h"
#include "model/core/model_config.h"

#define REPRIEVE MINUTE

struct prunable {
	const char *load; /* takes an id */
	void (*mark)(struct txn *tx, int64_t id, int64_t since);
	void (*forget)(struct txn *tx, int64_t id);
};

/* A command that meets a dying namesake waits for it, and must still find its uploads after. */
static bool may_be_awaited(struct txn *tx, const struct row *row)
{
	return row_int(row, "is_upload") &&
	       sql_int(tx,
		       "SELECT 1 FROM application WHERE model_id = ?1 AND life != 'alive'"
		       " UNION ALL SELECT 1 FROM relation WHERE model_id = ?1 AND life != 'alive'",
		       row_int(row, "model_id"));
}

static void prune(struct pass *pass, int64_t id, const struct prunable *kind)
{
	struct txn *tx = pass->tx;
	const struct row *row = sql_row(tx, kind->load, id);
	if (!row)
		return;

	int64_t marked = row_int(row, "unused_since");
	int64_t since = row_int(row, "in_use") ? 0 : marked ? marked : tx->uptime;
	if (since != marked)
		kind->mark(tx, id, since);
	if (!since)
		return;

	const json_t *config = model_config(tx, model_get(tx, row_int(row, "model_id")));
	int64_t age;
	struct err ignored;
	if (!duration_parse(json_get_or(config, "max-unused-file-age", ""), &age, &ignored))
		return;
	if (tx->uptime < since + age)
		pass->wake_at = since + age;
	else if (may_be_awaited(tx, row))
		pass->wake_at = tx->uptime + REPRIEVE;
	else
		kind->forget(tx, id);
}

static void prune_charm(struct pass *pass, int64_t id)
{
	static const struct prunable kind = {
		"SELECT model_id, unused_since, NOT used AS is_upload,"
		" EXISTS (SELECT 1 FROM edition WHERE charm_id = ?1)"
		" OR EXISTS (SELECT 1 FROM charm WHERE original_id = ?1) AS in_use"
		" FROM charm WHERE id = ?1",
		charm_mark_unused,
		charm_forget,
	};

	prune(pass, id, &kind);
}

static void prune_resource(struct pass *pass, int64_t id)
{
	static const struct prunable kind = {
		"SELECT model_id, unused_since, origin = '" RESOURCE_UPLOADED "' AS is_upload,"
		" EXISTS (SELECT 1 FROM edition_resource WHERE resource_id = ?1) AS in_use"
		" FROM resource WHERE id = ?1",
		resource_mark_unused,
		resource_forget,
	};

	prune(pass, id, &kind);
}

static const struct trigger charm_triggers[] = {
	{ "charm", "id", "unused_since" },
	{ "charm", "original_id", "original_id" },
	{ "edition", "charm_id", "charm_id" },
	{ "model", "id", "config", .fan_out = "SELECT id FROM charm WHERE model_id = ?" },
	{ 0 },
};

static const struct trigger resource_triggers[] = {
	{ "resource", "id", "unused_since" },
	{ "edition_resource", "resource_id" },
	{ "model", "id", "config", .fan_out = "SELECT id FROM resource WHERE model_id = ?" },
	{ 0 },
};

const struct reconciler charm_reconciler = {
	.kind = "charm",
	.run = prune_charm,
	.at_start = "SELECT id FROM charm",
	.triggers = charm_triggers,
};

const struct reconciler resource_reconciler = {
	.kind = "resource",
	.run = prune_resource,
	.at_start = "SELECT id FROM resource",
	.triggers = resource_triggers,
};
