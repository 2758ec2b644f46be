/* The Client facade. */

#include "api/facades.h"
#include "api/full_status.h"
#include "api/views.h"
#include "base/clock.h"
#include "model/application.h"
#include "model/machine.h"
#include "model/unit.h"
#include "spec/names.h"

struct status_params {
	struct strings patterns;
	bool storage;
};

static const struct field status_fields[] = {
	{ "patterns", AT(struct status_params, patterns) },
	{ "include-storage", AT(struct status_params, storage) },
	{ 0 },
};

static bool full_status(struct call *c, struct err *e)
{
	const struct status_params *p = c->params;

	return full_status_describe(c, p->patterns, p->storage, e);
}

struct history_kind {
	const char *name;
	enum tag_kind tag;
	const struct row *(*find)(struct txn *, int64_t model_id, const char *name, struct err *);
	const char *kinds[2];
};

static const struct history_kind history_kinds[] = {
	{ "unit", TAG_UNIT, unit_find, { STATUS_OF_UNIT_AGENT, STATUS_OF_WORKLOAD } },
	{ "juju-unit", TAG_UNIT, unit_find, { STATUS_OF_UNIT_AGENT } },
	{ "workload", TAG_UNIT, unit_find, { STATUS_OF_WORKLOAD } },
	{ "application", TAG_APPLICATION, application_find, { STATUS_OF_APPLICATION } },
	{ "juju-machine", TAG_MACHINE, machine_find, { STATUS_OF_MACHINE_AGENT } },
	{ "juju-container", TAG_MACHINE, machine_find, { STATUS_OF_MACHINE_AGENT } },
	{ "machine", TAG_MACHINE, machine_find, { STATUS_OF_INSTANCE } },
	{ "container", TAG_MACHINE, machine_find, { STATUS_OF_INSTANCE } },
};

struct history_params {
	const char *tag, *kind;
	json_t *filter;
};

static const struct field history_fields[] = {
	{ "tag", AT(struct history_params, tag), .required = true },
	{ "historyKind", AT(struct history_params, kind), .required = true },
	{ "filter", AT(struct history_params, filter) },
	{ 0 },
};

struct history_filter {
	int64_t size;
	const char *date;
	struct duration delta;
	struct strings exclude;
};

static const struct field filter_fields[] = {
	{ "size", AT(struct history_filter, size) },
	{ "date", AT(struct history_filter, date) },
	{ "delta", AT(struct history_filter, delta) },
	{ "exclude", AT(struct history_filter, exclude) },
	{ 0 },
};

static bool list_history(struct call *c, struct rows history, json_t *statuses, struct err *e)
{
	const struct history_params *p = c->params;
	struct history_filter filter = { 0 };
	int64_t from = 0;

	if (!fields_decode(c->arena, p->filter, filter_fields, &filter, e))
		return false;
	if (filter.date && !time_parse(filter.date, &from))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not an RFC 3339 time", filter.date);
	if (filter.delta.ms > 0)
		from = c->tx->now - filter.delta.ms;

	ROWS_EACH (entry, history) {
		if (row_int(entry, "since") < from ||
		    strings_contain(filter.exclude, row_text(entry, "message")))
			continue;
		json_put_text(json_push(statuses, view_status(c->arena, entry)), "kind",
			      row_text(entry, "kind"));
		if (filter.size > 0 && json_array_size(statuses) > (size_t)filter.size)
			json_array_remove(statuses, 0);
	}
	return true;
}

static bool history_of_kind(struct call *c, const struct history_kind *kind, struct err *e)
{
	const struct history_params *p = c->params;
	json_t *statuses = json_child_array(json_child_object(c->result, "history"), "statuses");
	const char *name;

	if (!tag_parse(c->arena, p->tag, kind->tag, &name, e))
		return false;

	const struct row *entity = kind->find(c->tx, call_model_id(c), name, e);
	return entity &&
	       list_history(c,
			    status_history(c->tx, row_id(entity), kind->kinds[0], kind->kinds[1]),
			    statuses, e);
}

static bool get_history(struct call *c, struct err *e)
{
	const struct history_params *p = c->params;

	for (size_t i = 0; i < COUNT_OF(history_kinds); i++)
		if (str_eq(history_kinds[i].name, p->kind))
			return history_of_kind(c, &history_kinds[i], e);
	return err_set(e, ERR_NOT_SUPPORTED, "no history of kind \"%s\" is kept", p->kind);
}

const struct method client_methods[] = {
	{ "Client", "FullStatus", ACCESS_READ, full_status,
	  PARAMS(struct status_params, status_fields) },
	{ "Client", "StatusHistory", ACCESS_READ, get_history,
	  PARAMS(struct history_params, history_fields), .items = "requests" },
	{ 0 },
};
