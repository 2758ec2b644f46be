/* Advances the links to other controllers whenever what they tell of changes. */

#include "controller/link/links.h"
#include "controller/reconcile/reconciler.h"
#include "model/offer/dialling.h"

static void wake_after(struct pass *pass, int64_t delay)
{
	pass_wake_by(pass, pass->tx->uptime + delay);
}

static void run_saas(struct pass *pass, int64_t id)
{
	wake_after(pass, saas_link_advance(pass->links, pass->tx, id));
}

static const struct trigger saas_triggers[] = {
	{ "saas", "id", "addresses ca_cert macaroon status" },
	{ "application", "id", "life", .fan_out = "SELECT id FROM saas WHERE id = ?" },
	{ 0 },
};

const struct reconciler saas_link_reconciler = {
	.kind = KIND_SAAS,
	.run = run_saas,
	.at_start = "SELECT id FROM saas WHERE controller_uuid IS NOT NULL",
	.triggers = saas_triggers,
};

static void run_relation(struct pass *pass, int64_t id)
{
	wake_after(pass, relation_link_advance(pass->links, pass->tx, id));
}

#define DIALLING "SELECT id FROM remote_relation WHERE external AND NOT offered"

static const struct trigger relation_triggers[] = {
	{ "remote_relation", "id" },
	{ "relation", "id", "life halted", .fan_out = DIALLING " AND id = ?" },
	{ "relation_end", "relation_id", "version", .fan_out = DIALLING " AND id = ?" },
	{ "relation_unit", "relation_id", .fan_out = DIALLING " AND id = ?" },
	{ "saas", "id", "addresses ca_cert macaroon", .fan_out = DIALLING " AND remote_id = ?" },
	{ 0 },
};

const struct reconciler relation_link_reconciler = {
	.kind = KIND_REMOTE_RELATION,
	.run = run_relation,
	.at_start = DIALLING,
	.triggers = relation_triggers,
};

static void run_farewell(struct pass *pass, int64_t id)
{
	wake_after(pass, farewell_advance(pass->links, pass->tx, id));
}

static const struct trigger farewell_triggers[] = {
	{ "farewell", "id" },
	{ 0 },
};

const struct reconciler farewell_reconciler = {
	.kind = "farewell",
	.run = run_farewell,
	.at_start = "SELECT id FROM farewell",
	.triggers = farewell_triggers,
};
