#include "api/view/preview_details.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/edition.h"
#include "model/app/resource.h"
#include "model/app/rollout.h"
#include "model/app/unit.h"
#include "model/cloud/cloud.h"
#include "model/machine/machine.h"
#include "model/machine/manual_host.h"
#include "model/network/binding.h"
#include "model/network/machine_spaces.h"
#include "model/offer/remote_application.h"
#include "spec/charm/charm.h"
#include "spec/constraints.h"
#include "spec/version.h"

#define SHOWN_VALUE_MAX 60

PRINTF(2, 3) static void detail(struct preview_item *item, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	strings_add(item->tx->arena, &item->details, arena_vprintf(item->tx->arena, fmt, args));
	va_end(args);
}

static bool differs(const struct change *change, const char *column)
{
	return row_int(change->before, column) != row_int(change->after, column) ||
	       !row_is(change->before, column, row_text(change->after, column));
}

static const char *shown(struct arena *a, const json_t *value)
{
	if (json_string_length(value) > SHOWN_VALUE_MAX)
		return arena_printf(
			a, "(%zu bytes)",
			json_quoted_length(json_string_value(value), json_string_length(value)));

	const char *text = value ? json_text(a, value) : "default";

	if (strlen(text) <= SHOWN_VALUE_MAX)
		return text;
	return arena_printf(a, "(%zu bytes)", strlen(text));
}

static void compare_settings(struct preview_item *item, const struct row *before,
			     const struct row *after)
{
	struct arena *a = item->tx->arena;
	json_t *old = row_json(a, before, "config");
	json_t *new = row_json(a, after, "config");

	JSON_EACH_KEY (key, value, new) {
		if (!before)
			detail(item, "%s: %s", key, shown(a, value));
		else if (!json_equal(value, json_object_get(old, key)))
			detail(item, "%s: %s -> %s", key, shown(a, json_object_get(old, key)),
			       shown(a, value));
	}
	JSON_EACH_KEY (key, value, old)
		if (!json_object_get(new, key))
			detail(item, "%s: %s -> default", key, shown(a, value));
}

static void compare_constraints(struct preview_item *item)
{
	struct arena *a = item->tx->arena;
	json_t *constraints = row_json(a, item->change->after, "constraints");

	/* An application is given the controller's architecture unasked, so that is no news. */
	if (!item->change->before &&
	    str_eq(constraints_architecture(constraints), version_architecture()))
		json_object_del(constraints, "arch");

	const char *text = constraints_format(a, constraints);
	if (item->change->before ? differs(item->change, "constraints") : !str_empty(text))
		detail(item, "constraints: %s", str_or(text, "none"));
}

static void describe_controller_config(struct preview_item *item)
{
	compare_settings(item, item->change->before, item->change->after);
	item->action = "change";
}

static void describe_model(struct preview_item *item)
{
	if (item->change->before && differs(item->change, "credential_id"))
		detail(item, "credential: %s",
		       row_text(credential_get(item->tx,
					       row_int(item->change->after, "credential_id")),
				"name"));
	compare_settings(item, item->change->before, item->change->after);
	compare_constraints(item);
}

static void compare_supplies(struct preview_item *item, const struct row *old,
			     const struct row *new)
{
	struct txn *tx = item->tx;
	const json_t *before = edition_resources(tx, row_id(old));

	if (row_text(new, "channel") && !row_is(old, "channel", row_text(new, "channel")))
		detail(item, "channel: %s", row_text(new, "channel"));
	JSON_EACH_KEY (name, id, edition_resources(tx, row_id(new))) {
		const struct row *resource = resource_get(tx, json_integer_value(id));

		if (json_equal(id, json_object_get(before, name)))
			continue;
		if (row_is(resource, "origin", RESOURCE_FROM_HUB))
			detail(item, "resource %s: revision %lld", name,
			       (long long)row_int(resource, "revision"));
		else
			detail(item, "resource %s: a file of %lld bytes", name,
			       (long long)row_int(resource, "size"));
	}
}

static void compare_bindings(struct preview_item *item, const struct row *old,
			     const struct row *new)
{
	struct arena *a = item->tx->arena;
	int64_t model_id = row_int(new, "model_id");
	json_t *before = bindings_by_name(item->tx, model_id, row_json(a, old, "bindings"));
	json_t *after = bindings_by_name(item->tx, model_id, row_json(a, new, "bindings"));
	json_t *either = json_keep(a, json_copy(before));

	json_object_update(either, after);
	STRINGS_EACH (name, json_sorted_keys(a, either)) {
		const char *from =
			json_get_or(before, name, json_get_or(before, "", DEFAULT_SPACE));
		const char *to = json_get_or(after, name, json_get_or(after, "", DEFAULT_SPACE));

		if (!old)
			detail(item, "%s space: %s", str_or(name, "default"), to);
		else if (!str_eq(from, to))
			detail(item, "%s space: %s -> %s", str_or(name, "default"), from, to);
	}
}

static void describe_application(struct preview_item *item)
{
	struct txn *tx = item->tx;
	const struct change *change = item->change;
	const struct row *old = edition_get(tx, row_int(change->before, "edition_id"));
	const struct row *new = edition_get(tx, row_int(change->after, "edition_id"));

	if (row_int(old, "charm_id") != row_int(new, "charm_id"))
		detail(item, "charm: %s", row_text(charm_of(tx, new), "url"));
	if (row_int(old, "trust") != row_int(new, "trust"))
		detail(item, "trust: %s", row_int(new, "trust") ? "true" : "false");
	if (row_id(old) != row_id(new)) {
		compare_supplies(item, old, new);
		compare_bindings(item, old, new);
		compare_settings(item, edition_get_config(tx, row_id(old)),
				 edition_get_config(tx, row_id(new)));
	}
	if (change->before && differs(change, "base"))
		detail(item, "base: %s", row_text(change->after, "base"));
	compare_constraints(item);
	if (!row_is(change->after, "exposed", str_or(row_text(change->before, "exposed"), "{}")))
		detail(item, "exposed: %s",
		       row_is(change->after, "exposed", "{}") ? "false" : "true");
	if (change->before && differs(change, "successor_id"))
		detail(item, "leader: %s",
		       sql_text(tx, "SELECT name FROM unit WHERE id = ?",
				row_int(change->after, "successor_id")));
}

static void describe_unit(struct preview_item *item)
{
	const struct change *change = item->change;

	if (!change->before)
		detail(item, "on machine %s",
		       row_text(machine_get(item->tx, row_int(change->after, "machine_id")),
				"name"));
	else if (row_text(change->after, "resolved_kill") &&
		 (differs(change, "resolved_kill") || differs(change, "resolved")))
		detail(item, "%s: kill, and %s", row_text(change->after, "resolved_kill"),
		       row_text(change->after, "resolved"));
	else if (differs(change, "resolved") && unit_in_error(item->tx, change->after))
		detail(item, "failed hook: %s",
		       str_or(row_text(change->after, "resolved"), "as it is"));
	else if (differs(change, "edition_id"))
		detail(item, "change: %lld",
		       (long long)sql_int(item->tx, "SELECT number FROM edition WHERE id = ?",
					  row_int(change->after, "edition_id")));
}

static void describe_machine(struct preview_item *item)
{
	const struct row *machine = item->change->after;

	if (item->change->before) {
		item->action = NULL; /* it only stops being clean */
		return;
	}
	if (row_text(machine, "instance_id"))
		detail(item, "the existing host %s",
		       row_text(machine, "address") ?: row_text(machine, "instance_id"));
	else
		detail(item, "a new %s instance", row_text(machine, "base"));

	struct spaces needed = machine_spaces_needed(item->tx, item->tx->arena, machine);
	for (size_t i = 0; i < needed.count; i++)
		detail(item, "in space %s", needed.items[i].name);
	compare_constraints(item);
}

static void describe_cloud_resource(struct preview_item *item)
{
	item->kind = row_text(item->change->after, "kind");
	if (str_eq(item->kind, KIND_INSTANCE) && item->change->before &&
	    differs(item->change, "attempts"))
		detail(item, "try again now");
	else
		item->action = NULL; /* its owner speaks for it */
}

static void describe_instance(struct preview_item *item)
{
	item->name = row_text(machine_get(item->tx, item->change->rowid), "name");
	if (item->change->before && differs(item->change, "start_wanted"))
		detail(item, "start it, if it is stopped");
	else
		item->action = NULL; /* its machine speaks for it */
}

static void describe_task(struct preview_item *item)
{
	const struct row *task = item->change->after;

	item->name = arena_printf(item->tx->arena, "%lld", (long long)row_int(task, "number"));
	detail(item, "%s on %s is %s", row_text(task, "name"), row_text(task, "receiver"),
	       row_text(task, "state"));
}

static void describe_storage(struct preview_item *item)
{
	const struct row *storage = item->change->after;

	if (item->change->before && differs(item->change, "former_unit_id")) {
		item->action = NULL; /* its attachment speaks for it */
		return;
	}
	detail(item, "%lldM from pool %s", (long long)row_int(storage, "size"),
	       row_text(storage, "pool"));
}

static void describe_rollout(struct preview_item *item)
{
	const struct row *rollout = item->change->after;
	long long size = row_int(rollout, "batch_size");

	if (item->change->before || !rollout_is_active(rollout)) {
		detail(item, "%s", row_text(rollout, "state"));
		return;
	}
	detail(item, "%s%s", row_int(rollout, "canary") ? "one unit, then " : "",
	       size ? arena_printf(item->tx->arena, "%lld at a time", size) : "the rest");
	detail(item, "only the first batch is listed");
}

static void describe_space(struct preview_item *item)
{
	if (item->change->before)
		detail(item, "formerly: %s", row_text(item->change->before, "name"));
	else if (space_is_alpha(item->change->after))
		item->action = NULL; /* its model speaks for it */
}

static void describe_subnet(struct preview_item *item)
{
	detail(item, "space: %s",
	       row_text(space_get(item->tx, row_int(item->change->after, "space_id")), "name"));
}

static void describe_defaults(struct preview_item *item)
{
	const struct row *defaults = item->change->after;

	item->name = sql_text(
		item->tx,
		"SELECT name || coalesce('/' || nullif(?, ''), '') FROM cloud WHERE id = ?",
		row_text(defaults, "region"), row_int(defaults, "cloud_id"));
	compare_settings(item, item->change->before, defaults);
}

static void describe_offer(struct preview_item *item)
{
	if (!item->change->before || differs(item->change, "application_id"))
		detail(item, "application: %s",
		       sql_text(item->tx, "SELECT name FROM application WHERE id = ?",
				row_int(item->change->after, "application_id")));
	if (item->change->before && differs(item->change, "description"))
		detail(item, "description");
}

static void describe_saas(struct preview_item *item)
{
	detail(item, "url: %s", row_text(item->change->after, "url"));
}

static void describe_relation(struct preview_item *item)
{
	if (item->change->before)
		item->action = NULL; /* its remote_relation speaks for a suspension */
}

static void describe_remote_relation(struct preview_item *item)
{
	item->kind = KIND_RELATION;
	if (item->change->before && differs(item->change, "suspended"))
		detail(item, "%s",
		       row_int(item->change->after, "suspended") ? "suspended" : "resumed");
	else
		item->action = NULL;
}

static void describe_user(struct preview_item *item)
{
	const struct change *change = item->change;

	if (!change->before)
		return;
	if (differs(change, "access"))
		detail(item, "%s access", str_or(row_text(change->after, "access"), "no"));
	if (differs(change, "disabled"))
		detail(item, "%s", row_int(change->after, "disabled") ? "disabled" : "enabled");
	if (differs(change, "password_serial"))
		detail(item, "password");
}

static void describe_grant(struct preview_item *item)
{
	detail(item, "%s access", row_text(item->change->after, "access"));
}

static const struct {
	const char *table;
	void (*describe)(struct preview_item *item);
} describers[] = {
	{ "model", describe_model },
	{ "application", describe_application },
	{ "unit", describe_unit },
	{ "machine", describe_machine },
	{ "cloud_resource", describe_cloud_resource },
	{ "instance", describe_instance },
	{ "task", describe_task },
	{ "space", describe_space },
	{ "subnet", describe_subnet },
	{ "storage", describe_storage },
	{ "user", describe_user },
	{ "model_access", describe_grant },
	{ "cloud_access", describe_grant },
	{ "offer_access", describe_grant },
	{ "offer", describe_offer },
	{ "saas", describe_saas },
	{ "relation", describe_relation },
	{ "remote_relation", describe_remote_relation },
	{ "controller_config", describe_controller_config },
	{ "rollout", describe_rollout },
	{ "model_default", describe_defaults },
};

/* Any other table is shown by its columns' names alone, since its values may be secret. */
static void describe_columns(struct preview_item *item)
{
	const struct change *change = item->change;

	for (size_t i = 0; change->before && i < change->after->columns->count; i++)
		if (!sql_value_equal(&change->before->values[i], &change->after->values[i]))
			detail(item, "%s", change->after->columns->items[i]);
}

static bool is_destruction(const struct change *change)
{
	if (!change->after)
		return true;
	return change->before && row_has_column(change->after, "life") &&
	       life_of(change->after) != LIFE_ALIVE;
}

/* No edition records these. */
static void describe_lost_bindings(struct preview_item *item)
{
	for (size_t i = 0; i < item->all.count; i++) {
		const struct change *change = &item->all.items[i];

		if (!str_eq(change->table, "binding") ||
		    row_int(change->before, "space_id") != item->change->rowid)
			continue;

		const char *endpoint = row_text(change->before, "endpoint");
		const struct row *application =
			application_get(item->tx, row_int(change->before, "application_id"));
		if (application)
			detail(item, "%s, %s space: %s -> %s", row_text(application, "name"),
			       str_or(endpoint, "default"), item->name,
			       row_text(binding_space(item->tx, application, endpoint), "name"));
	}
}

static void describe_destruction(struct preview_item *item)
{
	const struct row *row = change_row(item->change);

	/* A rollout only makes way for the next one. A cloud resource here is gone already. */
	item->action = str_eq(item->kind, KIND_ROLLOUT) || str_eq(item->kind, "cloud_resource")
			       ? NULL
			       : "destroy";
	if (str_eq(item->kind, "space"))
		describe_lost_bindings(item);
	if (!str_eq(item->change->table, KIND_MACHINE) || !row_text(row, "instance_id"))
		return;
	bool stays = row_int(row, "keep_instance") ||
		     str_after(row_text(row, "instance_id"), MANUAL_PREFIX);
	detail(item, stays ? "keeping instance %s" : "with instance %s",
	       row_text(row, "instance_id"));
}

void preview_add_details(struct preview_item *item)
{
	const struct row *row = change_row(item->change);

	/* A saas is described by its other row, and a consumer by its relation. */
	if (str_eq(item->kind, KIND_APPLICATION) && is_remote(row)) {
		item->kind = REMOTE_SAAS;
		if (row_is(row, "remote", REMOTE_SAAS) && is_destruction(item->change))
			item->action = "destroy";
		return;
	}
	if (is_destruction(item->change)) {
		describe_destruction(item);
		return;
	}
	item->action = item->change->before ? "change" : "create";
	for (size_t i = 0; i < COUNT_OF(describers); i++) {
		if (str_eq(describers[i].table, item->change->table)) {
			describers[i].describe(item);
			return;
		}
	}
	describe_columns(item);
}
