/* A hook's secret requests. The controller judges each one; its writes wait here for the commit. */
#include "agent/core/context_state.h"
#include "spec/secret.h"

/* They are committed in one transaction, for which everybody else waits. */
#define SECRET_WRITES_MAX 3000

struct secret_call {
	struct hook_context *context;
	struct context_waiter waiter;
	int64_t term;
};

/* A write whose secret's labels are not known, as with a controller of 3.6.100, is linked here. */
#define EVERY_REQUEST "*"

static bool has(const json_t *request, const char *key, const char *text)
{
	return text && str_eq(json_get_text(request, key), text);
}

/* NULL for no text. */
static const char *node_name(struct arena *a, const char *kind, const char *text)
{
	return text ? arena_printf(a, "%s %s", kind, text) : NULL;
}

static void link_nodes(json_t *nodes, const char *one, const char *other)
{
	if (!other)
		return;
	json_put_bool(json_child_object(json_child_object(nodes, one), "links"), other, true);
	json_put_bool(json_child_object(json_child_object(nodes, other), "links"), one, true);
}

/* A hook makes one revision of a secret, however often it sets it. */
static void merge_content(struct hook_context *c, json_t *node, json_t *write)
{
	json_t *content = json_object_get(write, "content");
	json_t *earlier = json_object_get(node, "revising");

	if (!earlier && (has(write, "verb", "add") || has(write, "verb", "set")))
		json_object_set(node, "revising", write);
	if (!earlier || !content)
		return;
	c->pending_bytes -= bag_size(json_object_get(earlier, "content"));
	json_object_set(earlier, "content", content);
	json_object_del(write, "content");
}

static void keep_write(struct hook_context *c, const json_t *response)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *write = json_deep_copy(json_object_get(response, "write"));
	const json_t *labels = json_object_get(response, "labels");
	const char *secret = node_name(&a, "id", json_get_or(write, "id", ""));

	if (!c->secret_writes) {
		c->secret_writes = json_keep(&c->arena, json_array());
		c->secret_nodes = json_keep(&c->arena, json_object());
	}
	if (!labels && !has(write, "verb", "add") && !json_object_get(c->secret_nodes, secret))
		link_nodes(c->secret_nodes, secret, EVERY_REQUEST);
	link_nodes(c->secret_nodes, secret, node_name(&a, "label", json_get_text(write, "label")));
	JSON_EACH (label, labels)
		link_nodes(c->secret_nodes, secret,
			   node_name(&a, "label", json_string_value(label)));

	json_t *node = json_child_object(c->secret_nodes, secret);
	c->pending_bytes += bag_size(write) + bag_size(json_object_get(write, "content"));
	merge_content(c, node, write);
	json_push(json_child_array(node, "writes"),
		  json_integer((json_int_t)json_array_size(c->secret_writes)));
	json_push(c->secret_writes, write);
}

static void on_answer(void *context, const json_t *response, const struct err *failure)
{
	struct secret_call *call = context;
	struct hook_context *c = call->context;
	const json_t *write = json_object_get(response, "write");

	if (write)
		keep_write(c, response);
	if (write && json_get_bool(response, "as-leader") && !c->wrote_as_leader) {
		c->wrote_as_leader = true;
		c->term = call->term;
	}
	call->waiter.done(call->waiter.context, response, failure);
}

static int by_position(const void *left, const void *right)
{
	const size_t *a = left, *b = right;
	return (*a > *b) - (*a < *b);
}

static void reach(struct arena *a, json_t *reached, struct strings *queue, const char *name)
{
	if (!name || json_object_get(reached, name))
		return;
	json_put_bool(reached, name, true);
	strings_add(a, queue, name);
}

/*
 * The controller runs these again before the request. Only a label can make a write to one secret
 * matter to another, so the rest are left out, and a hook's cost stays linear in its writes.
 */
static json_t *writes_concerning(const struct hook_context *c, const json_t *request)
{
	if (c->secret_writes && has(request, "verb", "ids"))
		return json_deep_copy(c->secret_writes);

	SCOPED(arena_free) struct arena a = { 0 };
	json_t *reached = json_keep(&a, json_object());
	struct strings queue = { 0 };
	size_t *positions = NULL, count = 0;

	reach(&a, reached, &queue, EVERY_REQUEST);
	reach(&a, reached, &queue, node_name(&a, "id", json_get_text(request, "id")));
	reach(&a, reached, &queue, node_name(&a, "label", json_get_text(request, "label")));
	for (size_t i = 0; i < queue.count; i++) {
		const json_t *node = json_object_get(c->secret_nodes, queue.items[i]);

		JSON_EACH_KEY (name, unused, json_object_get(node, "links"))
			reach(&a, reached, &queue, name);
		JSON_EACH (position, json_object_get(node, "writes"))
			ARENA_PUSH(&a, positions, count, (size_t)json_integer_value(position));
	}
	if (count > 1)
		qsort(positions, count, sizeof *positions, by_position);

	json_t *writes = json_array();
	for (size_t i = 0; i < count; i++)
		json_push(writes, json_deep_copy(json_array_get(c->secret_writes, positions[i])));
	return writes;
}

static bool only_reads(const json_t *request)
{
	return has(request, "verb", "get") || has(request, "verb", "info") ||
	       has(request, "verb", "ids");
}

const char *context_new_secret_id(struct hook_context *c)
{
	return secret_id_generate(&c->arena, c->unit->agent->host.random);
}

bool context_use_secret(struct hook_context *c, const json_t *request, struct context_waiter waiter,
			struct err *e)
{
	size_t size = bag_size(request) + bag_size(json_object_get(request, "content"));
	if (c->pending_bytes + size > CALL_MAX_BYTES)
		return err_set(e, ERR_LIMIT, "one hook cannot write more than %zu MiB",
			       CALL_MAX_BYTES / MIB);
	if (json_array_size(c->secret_writes) >= SECRET_WRITES_MAX && !only_reads(request))
		return err_set(
			e, ERR_LIMIT,
			"one hook cannot change secrets more than %d times; leave the rest to a later one",
			SECRET_WRITES_MAX);

	struct secret_call *call = arena_alloc(&c->arena, sizeof *call);
	*call = (struct secret_call){ c, waiter };
	if (context_is_leader(c))
		call->term = json_get_int(c->unit->view.application, "term");

	json_t *params = runner_params(c->unit);
	json_put_int(params, "term", call->term);
	json_put(params, "pending", writes_concerning(c, request));
	json_put(params, "request", json_deep_copy(request));
	context_call(c, "UseSecret", params, (struct context_waiter){ call, on_answer });
	return true;
}

bool context_encode_secrets(const struct hook_context *c, json_t *params)
{
	return json_put(params, "secrets", json_incref(c->secret_writes)) != NULL;
}
