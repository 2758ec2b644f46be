/* A hook's secret requests. The controller judges each one; its writes wait here for the commit. */
#include "agent/core/context_state.h"
#include "spec/secret.h"

struct secret_call {
	struct hook_context *context;
	struct context_waiter waiter;
	int64_t term;
};

static bool has(const json_t *request, const char *key, const char *text)
{
	return text && str_eq(json_get_text(request, key), text);
}

/* A hook makes one revision of a secret, however often it sets it. */
static void keep_write(struct hook_context *c, const json_t *response_write)
{
	json_t *write = json_deep_copy(response_write);
	json_t *content = json_object_get(write, "content");

	if (!c->secret_writes)
		c->secret_writes = json_keep(&c->arena, json_array());
	c->pending_bytes += settings_size(write) + settings_size(content);
	JSON_EACH (earlier, content ? c->secret_writes : NULL) {
		if (!has(earlier, "id", json_get_text(write, "id")) ||
		    !(has(earlier, "verb", "add") || has(earlier, "verb", "set")))
			continue;
		c->pending_bytes -= settings_size(json_object_get(earlier, "content"));
		json_object_set(earlier, "content", content);
		json_object_del(write, "content");
		break;
	}
	json_push(c->secret_writes, write);
}

static void on_answer(void *context, const json_t *response, const struct err *failure)
{
	struct secret_call *call = context;
	struct hook_context *c = call->context;
	const json_t *write = json_object_get(response, "write");

	if (write)
		keep_write(c, write);
	if (write && json_get_bool(response, "as-leader") && !c->wrote_as_leader) {
		c->wrote_as_leader = true;
		c->term = call->term;
	}
	call->waiter.done(call->waiter.context, response, failure);
}

/* New secrets that the request cannot concern are left out, so that adding many stays cheap. */
static json_t *writes_concerning(const struct hook_context *c, const json_t *request)
{
	SCOPED(json_release) json_t *unrelated = json_object();
	json_t *writes = json_array();

	JSON_EACH (write, c->secret_writes) {
		const char *id = json_get_or(write, "id", "");

		if (has(write, "verb", "add") && !has(request, "verb", "ids"))
			json_put_bool(unrelated, id, true);
		if (has(request, "id", id) || has(write, "label", json_get_text(request, "label")))
			json_object_del(unrelated, id);
	}
	JSON_EACH (write, c->secret_writes)
		if (!json_object_get(unrelated, json_get_or(write, "id", "")))
			json_push(writes, json_deep_copy(write));
	return writes;
}

const char *context_new_secret_id(struct hook_context *c)
{
	return secret_id_generate(&c->arena, c->unit->agent->host.random);
}

bool context_use_secret(struct hook_context *c, const json_t *request, struct context_waiter waiter,
			struct err *e)
{
	size_t size = settings_size(request) + settings_size(json_object_get(request, "content"));
	if (c->pending_bytes + size > CALL_MAX_BYTES)
		return err_set(e, ERR_LIMIT, "one hook cannot write more than %zu MiB",
			       CALL_MAX_BYTES / MIB);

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
