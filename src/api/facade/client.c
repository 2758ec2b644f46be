/* The Client facade: status, and the statuses that an entity has had. */
#include "api/rpc/facades.h"
#include "api/view/entities.h"
#include "api/view/full_status.h"
#include "base/clock.h"
#include "model/core/status.h"
#include "model/machine/machine.h"
#include "model/offer/saas.h"
#include "spec/names.h"

/* clang-format off */
STATIC_DOCUMENT(history_params,
	("tag", TEXT, tag, REQUIRED),
	("historyKind", TEXT, kind, REQUIRED),
	("filter", OBJECT, filter));

STATIC_DOCUMENT(history_filter,
	("size", INT, size),
	("date", TEXT, date),
	("delta", DURATION, delta),
	("exclude", STRINGS, exclude));
/* clang-format on */

/* An application is "unset" from its start until its leader first sets a status. */
static struct rows application_history(struct txn *tx, const struct row *application)
{
	return sql_rows(
		tx,
		"SELECT 'unset' AS status, '' AS message, min(created) AS since,"
		"  ?2 AS kind, 0 AS serial, NULL AS data FROM edition WHERE application_id = ?1"
		" UNION ALL SELECT status, message, since, kind, serial, data"
		" FROM status_history WHERE entity_id = ?1 AND kind = ?2 ORDER BY serial",
		row_id(application), STATUS_OF_APPLICATION);
}

static struct rows model_history(struct txn *tx, const struct row *model)
{
	return sql_rows(tx,
			"SELECT 'available' AS status, '' AS message, ?2 AS since, ?3 AS kind"
			" UNION ALL SELECT 'destroying', '', since, kind FROM wait"
			" WHERE entity_id = ?1 AND kind = ?3 AND ?4",
			row_id(model), row_int(model, "created"), KIND_MODEL, !is_alive(model));
}

static const struct row *this_model(const struct call *c, UNUSED const char *tag,
				    UNUSED struct err *e)
{
	return c->model;
}

static const struct row *find_saas(const struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_APPLICATION, &name, e))
		return NULL;
	return saas_lookup(c->tx, call_model_id(c), name)
		       ?: err_null(e, ERR_NOT_FOUND, "saas application \"%s\" not found", name);
}

/* Only its latest status is kept. */
static struct rows saas_history(struct txn *tx, const struct row *saas)
{
	struct saas_status now = saas_status(tx, saas);

	return sql_rows(tx, "SELECT ? AS status, ? AS message, ? AS since, NULL AS data",
			now.status, now.message, now.since);
}

static const struct history_kind {
	const char *name;
	const struct row *(*find)(const struct call *c, const char *tag, struct err *e);
	const char *stored[2];
	struct rows (*derive)(struct txn *tx, const struct row *entity); /* in place of `stored` */
} history_kinds[] = {
	{ "unit", call_find_unit, { STATUS_OF_UNIT_AGENT, STATUS_OF_WORKLOAD } },
	{ "juju-unit", call_find_unit, { STATUS_OF_UNIT_AGENT } },
	{ "workload", call_find_unit, { STATUS_OF_WORKLOAD } },
	{ "juju-machine", call_find_machine, { STATUS_OF_MACHINE_AGENT } },
	{ "juju-container", call_find_machine, { STATUS_OF_MACHINE_AGENT } },
	{ "machine", call_find_machine, { STATUS_OF_INSTANCE } },
	{ "container", call_find_machine, { STATUS_OF_INSTANCE } },
	{ "application", call_find_application, .derive = application_history },
	{ "model", this_model, .derive = model_history },
	{ "saas", find_saas, .derive = saas_history },
};

static bool read_filter(struct call *c, struct history_filter *filter, int64_t *from, struct err *e)
{
	const struct history_params *p = c->params;

	if (!fields_decode(c->arena, p->filter, history_filter_fields, filter, e))
		return false;
	if (filter->date && !time_parse(filter->date, from))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not an RFC 3339 time", filter->date);
	if (filter->delta.ms > 0)
		*from = c->tx->now - filter->delta.ms;
	return true;
}

static json_t *describe_entry(struct arena *a, const struct row *entry, const char *kind)
{
	json_t *view = view_status(a, entry);
	bool has_data = status_word_of(entry) == STATUS_ERROR && row_text(entry, "data");
	const json_t *data = has_data ? row_json(a, entry, "data") : NULL;

	STRINGS_EACH (key, STRINGS_OF("hook", "relation-id", "remote-unit"))
		json_object_set(json_object_get(view, "data"), key, json_object_get(data, key));
	json_put_text(view, "kind", kind);
	json_put_text(view, "version", "");
	json_put_text(view, "life", "");
	return view;
}

static bool list_history(struct call *c, const struct history_kind *kind, struct err *e)
{
	const struct history_params *p = c->params;
	struct history_filter filter = { 0 };
	int64_t from = 0;

	if (!read_filter(c, &filter, &from, e))
		return err_wrap(e, "cannot validate status history filter");

	const struct row *entity = kind->find(c, p->tag, e);
	if (!entity)
		return err_wrap(e, "fetching status history for \"%s\"", p->tag);

	json_t *statuses = json_child_array(json_child_object(c->result, "history"), "statuses");
	struct rows history = kind->derive ? kind->derive(c->tx, entity)
					   : status_history(c->tx, row_id(entity), kind->stored[0],
							    kind->stored[1]);

	ROWS_EACH (entry, history) {
		if (row_int(entry, "since") < from ||
		    strings_contain(filter.exclude, row_text(entry, "message")))
			continue;
		json_push(statuses,
			  describe_entry(c->arena, entry,
					 kind->stored[1] ? row_text(entry, "kind") : kind->name));
		if (filter.size > 0 && json_array_size(statuses) > (size_t)filter.size)
			json_array_remove(statuses, 0);
	}
	return true;
}

static bool get_history(struct call *c, struct err *e)
{
	const struct history_params *p = c->params;

	for (size_t i = 0; i < COUNT_OF(history_kinds); i++)
		if (str_eq(history_kinds[i].name, p->kind))
			return list_history(c, &history_kinds[i], e);
	return err_set(e, ERR_NOT_SUPPORTED, "no history of kind \"%s\" is kept", p->kind);
}

static const struct field status_params_fields[] = {
	{ "patterns", AT(struct status_params, patterns) },
	{ "include-storage", AT(struct status_params, storage) },
	{ "omit-empty", AT(struct status_params, omit_empty) },
	{ 0 },
};

const struct method client_methods[] = {
	{ "Client", "FullStatus", ACCESS_READ, full_status_describe, PARAMS_OF(status_params) },
	{ "Client", "StatusHistory", ACCESS_READ, get_history, PARAMS_OF(history_params),
	  .items = "requests" },
	{ 0 },
};
