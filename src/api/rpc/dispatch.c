#include "api/rpc/dispatch.h"

#include "api/rpc/access.h"
#include "api/rpc/audit.h"
#include "api/rpc/facades.h"
#include "api/rpc/own_changes.h"
#include "api/rpc/receipts.h"
#include "api/rpc/reply_forms.h"
#include "api/rpc/slices.h"
#include "api/view/preview.h"
#include "base/clock.h"
#include "model/core/additions.h"
#include "model/core/block.h"
#include "model/core/size_limits.h"

#define DEFAULT_WAIT (10 * MINUTE)
#define BULK_ITEMS_MAX 50000
/* Items that change something cannot be spread over turns, as those that only read are. */
#define CHANGING_ITEMS_MAX 1000
#define ANONYMOUS_ITEMS_MAX 100 /* Juju sends one */

/* What any call, or any item of one, may carry. */
/* clang-format off */
STATIC_DOCUMENT(common_params,
	("wait-timeout", DURATION, wait_timeout),
	("all-or-nothing", BOOL, all_or_nothing),
	("preview", BOOL, preview),
	("dry-run", BOOL, dry_run));
/* clang-format on */

bool api_decode(struct arena *a, const json_t *frame, struct api_request *request, struct err *e)
{
	static const struct field fields[] = {
		{ "type", AT(struct api_request, facade), .required = true },
		{ "version", AT(struct api_request, version) },
		{ "request", AT(struct api_request, method), .required = true },
		{ "id", AT(struct api_request, id) },
		{ "params", AT(struct api_request, params) },
		{ "serial", AT(struct api_request, serial) },
		{ "resent-since", AT(struct api_request, resent_since) },
		{ 0 },
	};

	*request = (struct api_request){ 0 };
	if (!fields_decode(a, frame, fields, request, e))
		return false;
	if (!str_eq(request->facade, "Geas") || !str_eq(request->method, "Preview"))
		return true;

	const json_t *inner = request->params;

	*request = (struct api_request){ .is_preview = true };
	return fields_decode(a, inner, fields, request, e);
}

static bool check_served(const struct caller *caller, const struct api_request *request,
			 struct err *e)
{
	const struct facade *facade = facades;

	while (facade->name && !str_eq(facade->name, request->facade))
		facade++;
	if (caller->anonymous && !facade_is_served(facade, caller))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "facade \"%s\" not supported for anonymous API connections",
			       request->facade);
	if (!facade_is_served(facade, caller) && (facade->name || !caller->model_uuid))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "facade \"%s\" not supported for %s API connection", request->facade,
			       caller->model_uuid ? "model" : "controller");

	int64_t version = request->version ? request->version : facade->newest_version;
	return (facade->name && version >= facade->oldest_version &&
		version <= facade->newest_version) ||
	       err_set(e, ERR_NOT_IMPLEMENTED, "unknown version (%lld) of interface \"%s\"",
		       (long long)version, request->facade);
}

static const struct method *find_method(const struct api_request *request)
{
	for (const struct method *const *table = method_tables; *table; table++)
		for (const struct method *method = *table; method->name; method++)
			if (str_eq(method->name, request->method) &&
			    str_eq(method->facade, request->facade))
				return method;
	return NULL;
}

static bool run_handler(struct call *c, const struct method *method, const json_t *params,
			struct err *e)
{
	void *decoded = arena_alloc(c->arena, method->params_size);

	c->params = decoded;
	c->sent = params;
	c->result = json_keep(c->arena, json_object());
	return fields_decode(c->arena, params, method->fields, decoded, e) &&
	       (!method->for_unit || access_check_unit(c, e)) && method->run(c, e);
}

/* The item's keys over the call's own. */
static json_t *item_params(struct arena *a, const struct method *method, const json_t *params,
			   json_t *item)
{
	json_t *merged = json_keep(a, json_object());
	const json_t *items = fields_lookup(params, method->items);

	JSON_EACH_KEY (key, value, params)
		if (value != items)
			json_object_set(merged, key, value);
	if (json_is_string(item))
		json_object_set(merged, "tag", item);
	else
		json_object_update(merged, item);
	return merged;
}

/* False only if the whole call must stop. An item's own failure goes in its result. */
static bool run_item(struct call *c, const struct method *method, const json_t *params,
		     json_t *results, struct err *e)
{
	struct savepoint savepoint = txn_savepoint(c->tx);

	if (run_handler(c, method, params, e)) {
		json_array_append(results, c->result);
		return txn_keep(c->tx, savepoint, e);
	}
	txn_undo(c->tx, savepoint);
	json_push(results, reply_failed_item(c, params, e));
	return txn_ok(c->tx, e) && e->code != ERR_WAIT;
}

static bool any_failed(const json_t *results)
{
	JSON_EACH (result, results)
		if (json_object_get(result, "error"))
			return true;
	return false;
}

static bool refuse_items(size_t limit, struct err *e)
{
	return err_set(e, ERR_LIMIT, "one call takes at most %zu items; name fewer at a time",
		       limit);
}

static bool is_for_writing(const struct method *method)
{
	return method->access == ACCESS_WRITE || method->access == ACCESS_ADMIN;
}

static bool check_lists(const struct method *method, const json_t *params, struct err *e)
{
	JSON_EACH_KEY (key, value, is_for_writing(method) && !method->items ? params : NULL)
		if (json_array_size(value) > CHANGING_ITEMS_MAX)
			return refuse_items(CHANGING_ITEMS_MAX, e);
	return true;
}

static bool run_next_item(struct call *c, const struct method *method, const json_t *params,
			  struct slices *slices, struct common_params *common, struct err *e)
{
	json_t *item = json_array_get(fields_lookup(params, method->items), slices->done);
	json_t *merged = item_params(c->arena, method, params, item);
	struct common_params own = { 0 };

	if (!fields_decode(c->arena, merged, common_params_fields, &own, e))
		return false;
	own.dry_run |= c->request->is_preview;
	if (slices->done > 0 && own.dry_run != common->dry_run)
		return err_set(e, ERR_BAD_REQUEST, "dry-run must be the same for every item");
	c->dry_run = common->dry_run = own.dry_run;
	return call_check_reading(c, e) && additions_check(c->tx, e) &&
	       run_item(c, method, merged, slices->results, e);
}

static bool run_bulk(struct call *c, const struct method *method, const json_t *params,
		     struct common_params *common, struct err *e)
{
	const json_t *items = fields_lookup(params, method->items);
	size_t count = json_array_size(items);
	bool writes = is_for_writing(method);
	size_t limit = writes ? CHANGING_ITEMS_MAX : BULK_ITEMS_MAX;

	if (c->caller->anonymous)
		limit = ANONYMOUS_ITEMS_MAX;
	if (items && !json_is_array(items))
		return err_set(e, ERR_BAD_REQUEST, "\"%s\" must be a list", method->items);
	if (count > limit)
		return refuse_items(limit, e);

	struct slices *slices = slices_resume(c);
	size_t written = sql_rows_written(c->tx);

	if (slices->plan)
		*common = *(struct common_params *)slices->plan;
	for (; slices->done < count; slices->done++) {
		if (!writes && sql_rows_written(c->tx) == written && !slices_go_on(c, slices, e)) {
			slices->plan = memcpy(arena_alloc(&c->progress->arena, sizeof *common),
					      common, sizeof *common);
			return false;
		}
		if (!run_next_item(c, method, params, slices, common, e) ||
		    (count > CHANGING_ITEMS_MAX && sql_rows_written(c->tx) != written &&
		     !refuse_items(CHANGING_ITEMS_MAX, e))) {
			/* A call that waits is undone, and starts again from its first item. */
			*slices = (struct slices){ slices->results };
			json_array_clear(slices->results);
			return false;
		}
	}

	const char *key = str_or(method->results, "results");
	c->result = json_keep(c->arena, json_object());
	json_object_set(c->result, key, slices->results);
	if (count == 0)
		reply_shape_empty(c->result, key, reply_form_of(c->request).no_results);
	return true;
}

static bool vet(struct txn *tx, const struct change *change, struct err *e)
{
	return size_limits_vet(tx, change, e) && additions_vet(tx, change, e);
}

/* For a user who lacks the access. No handler runs. */
static bool deny_items(struct call *c, const struct method *method, const json_t *params,
		       const struct err *denial)
{
	const json_t *items = method->items ? fields_lookup(params, method->items) : NULL;
	size_t count = json_array_size(items);

	if (!c->user || !reply_form_of(c->request).denies_items || !count || count > BULK_ITEMS_MAX)
		return false;
	c->result = json_keep(c->arena, json_object());
	JSON_EACH (item, items)
		json_push(json_child_array(c->result, "results"),
			  reply_failed_item(c, item, denial));
	return true;
}

/* What a person changes has to pass their access and the model's blocks, and goes on record. */
static bool review(struct call *c, struct savepoint savepoint, bool preview, bool to_keep,
		   struct err *e)
{
	struct changes changes = own_changes(c, feed_since(c->tx, savepoint));

	if (changes.count && !(access_allows(c, changes, e) && blocks_allow(c->tx, changes, e)))
		return false;
	if (preview)
		json_put(c->result, "preview", preview_describe(c->tx, changes));
	if (changes.count)
		audit_record(c, changes);
	return !to_keep || receipt_write(c, changes.count > 0, e);
}

static bool run_method(struct call *c, const struct method *method, const json_t *params,
		       struct err *e)
{
	struct common_params common = { 0 };

	if (!access_check(c, method->access, e))
		return deny_items(c, method, params, e);
	if (!check_lists(method, params, e) ||
	    !fields_decode(c->arena, params, common_params_fields, &common, e))
		return false;

	c->timeout = method->patient ? -1 : DEFAULT_WAIT;
	if (common.wait_timeout.given)
		c->timeout = max_i64(common.wait_timeout.ms, 0);
	common.dry_run |= c->request->is_preview;
	c->dry_run = common.dry_run;
	c->out_of_time = c->timeout >= 0 && c->waited >= c->timeout;
	c->notes = json_keep(c->arena, json_object());

	struct savepoint savepoint = txn_savepoint(c->tx);
	c->tx->vet = c->user ? vet : NULL;

	bool ok = method->items ? run_bulk(c, method, params, &common, e)
				: run_handler(c, method, params, e);
	c->tx->vet = NULL;

	const json_t *results = json_object_get(c->result, str_or(method->results, "results"));
	bool to_keep = !common.dry_run && !(common.all_or_nothing && any_failed(results));
	if (ok && c->user)
		ok = review(c, savepoint, common.preview, to_keep, e);
	if (ok && to_keep)
		return txn_keep(c->tx, savepoint, e);
	txn_undo(c->tx, savepoint);
	return ok;
}

bool api_dispatch(struct call *c, const struct api_request *request, struct err *e)
{
	if (!check_served(c->caller, request, e))
		return false;

	const struct method *method = find_method(request);
	if (!method)
		return err_set(e, ERR_NOT_IMPLEMENTED,
			       "no such request - method %s(%lld).%s is not implemented",
			       request->facade, (long long)request->version, request->method);

	c->request = request;
	bool ok = receipt_find(c, e) && (c->result || run_method(c, method, request->params, e));
	if (!txn_ok(c->tx, e))
		return false;
	if (!ok && e->code == ERR_WAIT && c->out_of_time && !c->question && !c->yielded)
		return err_set(e, ERR_TIMEOUT, "timed out %s; nothing was changed", e->msg);
	if (!ok)
		reply_choose_code(c, e);
	return ok;
}
