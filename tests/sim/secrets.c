#include "secrets.h"

#include <inttypes.h>

#include "base/base64.h"
#include "spec/secret.h"

#define SHARED_LABEL "shared"
#define OWN_LABEL "own"
#define LIFETIME "2m"

json_t *secret_content_of(struct arena *a, const char *text)
{
	return json_pack("{ss}", TEXT_KEY, base64_encode(a, text, strlen(text)));
}

/* Takes the request. */
static void ask(struct process *process, json_t *request)
{
	if (!process->requests)
		process->requests = json_array();
	json_push(process->requests, request);
}

static void ask_to_read(struct process *process, const char *uri)
{
	const char *id = secret_id_of(uri);

	json_put_bool(process->unit->witness.secrets_asked, id, true);
	ask(process,
	    json_pack("{ss ss ss sb}", "verb", "get", "id", id, "uri", uri, "refresh", true));
}

static void require(struct process *process, bool ok, const struct err *e)
{
	if (!ok)
		violation(process->machine->sim, "hook-tools", "with secrets, in %s of %s: %s",
			  process->hook, process->unit->name, e->msg);
}

/* The owner */

static void ask_about_grant(struct process *process, const char *verb, const char *id,
			    struct relation_facts relation)
{
	ask(process,
	    json_pack("{ss ss sI ss}", "verb", verb, "id", id, "relation", (json_int_t)relation.id,
		      "application", relation.remote_application));
}

/* "" withdraws it. */
static void share(struct arena *a, struct process *process, const char *id)
{
	struct hook_context *c = process->context;
	struct strings ids = context_relation_ids(c, a, SHARING_ENDPOINT);
	json_t *settings =
		json_keep(a, json_pack("{ss}", SECRET_KEY,
				       *id ? secret_uri(a, process->machine->model_uuid, id) : ""));
	struct err e;

	for (size_t i = 0; i < ids.count; i++) {
		struct relation_facts relation;
		int64_t number;
		if (!str_to_int(strchr(ids.items[i], ':') + 1, &number))
			abort();
		require(process, context_relation(c, number, &relation, &e), &e);
		process->refused |= !context_relation_set(c, number, true, settings, &e);
		if (*id)
			ask_about_grant(process, "grant", id, relation);
	}
}

/* A green secret expires, and any other is rotated: once each, so that the model falls silent. */
static void write_secret(struct arena *a, struct process *process, const char *verb, const char *id,
			 const char *text, bool renewing)
{
	json_t *content = secret_content_of(a, text);
	json_t *request = json_pack("{ss ss ss ss so}", "verb", verb, "id", id, "label",
				    SHARED_LABEL, "description", text, "content", content);
	bool green = str_eq(text, TEXT_GREEN);

	if (renewing) {
		const char *serial = arena_printf(a, "%" PRId64, process->serial);
		json_put_text(content, "serial", base64_encode(a, serial, strlen(serial)));
	}
	if (green && !renewing)
		json_put_text(request, "expire", LIFETIME);
	json_put_text(request, "rotation", green || renewing ? "never" : "hourly");
	ask(process, request);
}

static void remove_revision(struct process *process)
{
	const struct hook_facts *facts = context_facts(process->context);

	ask(process, json_pack("{ss ss sI}", "verb", "remove", "id", secret_id_of(facts->secret),
			       "revision", (json_int_t)facts->secret_revision));
}

/* Then the relation is broken only for this unit. */
static bool is_going(struct arena *a, const struct process *process)
{
	return QUERY(process->machine->sim, a,
		     "SELECT 1 FROM unit WHERE application_id = ? AND name = ? AND life = 'alive'",
		     process->unit->application_id, process->unit->name)
		       .count == 0;
}

/* `id` is NULL if there is no secret yet. A red application has none. */
static void tend(struct arena *a, struct process *process, const char *id, const char *held)
{
	struct hook_context *c = process->context;
	const struct hook_facts *facts = context_facts(c);
	const char *text = json_get_or(context_config(c), TEXT_KEY, "");
	bool expired = str_eq(process->hook, "secret-expired");
	bool renewing = expired || str_eq(process->hook, "secret-rotate");

	if (str_eq(text, TEXT_RED)) {
		if (id)
			ask(process, json_pack("{ss ss}", "verb", "remove", "id", id));
		share(a, process, "");
		return;
	}
	if (!id) {
		id = context_new_secret_id(c);
		write_secret(a, process, "add", id, text, false);
	} else if (renewing || !str_eq(held, text)) {
		write_secret(a, process, "set", id, text, renewing);
	}
	if (expired && str_eq(id, secret_id_of(facts->secret)))
		remove_revision(process);
	share(a, process, id);
	if (str_eq(process->hook, SHARING_ENDPOINT "-relation-broken") && !is_going(a, process))
		ask_about_grant(process, "revoke", id,
				(struct relation_facts){ facts->relation, facts->endpoint,
							 facts->remote_application });
}

static void hear_of_own(struct arena *a, struct process *process, const char *label,
			const json_t *response)
{
	const char *id = NULL, *held = NULL;

	JSON_EACH_KEY (key, details, json_object_get(response, "info")) {
		id = key;
		held = json_get_text(details, "description");
	}
	if (str_eq(label, SHARED_LABEL))
		tend(a, process, id, held);
	else if (!id)
		ask(process,
		    json_pack("{ss ss ss ss so}", "verb", "add", "id",
			      context_new_secret_id(process->context), "owner", "unit", "label",
			      OWN_LABEL, "content", secret_content_of(a, process->unit->name)));
}

static void act_as_owner(struct process *process)
{
	static const char *const occasions[] = {
		"leader-elected",
		"config-changed",
		SHARING_ENDPOINT "-relation-created",
		SHARING_ENDPOINT "-relation-broken",
		"secret-rotate",
		"secret-expired",
	};
	const struct hook_facts *facts = context_facts(process->context);

	if (str_eq(process->hook, "start"))
		ask(process, json_pack("{ss ss}", "verb", "info", "label", OWN_LABEL));
	if (str_index(occasions, COUNT_OF(occasions), process->hook) < 0)
		return;
	if (process_is_leader(process))
		ask(process, json_pack("{ss ss}", "verb", "info", "label", SHARED_LABEL));
	else if (facts->secret)
		process->refused = true;
}

/* Every charm */

static void act_as_reader(struct arena *a, struct process *process)
{
	struct hook_context *c = process->context;
	const struct hook_facts *facts = context_facts(c);
	struct err e;

	if (str_eq(process->hook, "secret-changed"))
		ask_to_read(process, arena_printf(a, "secret:%s", facts->secret));
	if (str_ends_with(process->hook, "-relation-changed") && !facts->remote_unit) {
		const char *uri = json_get_text(
			context_application_data(c, facts->relation, facts->remote_application, &e),
			SECRET_KEY);
		if (uri)
			ask_to_read(process, uri);
	}
	/* As if its config named them. */
	if (str_eq(process->hook, "config-changed") || str_ends_with(process->hook, "-created"))
		ROWS_EACH (
			secret,
			QUERY(process->machine->sim, a,
			      "SELECT 'secret:' || name AS uri FROM secret_grant g JOIN secret s ON s.id = secret_id"
			      " WHERE g.application_id = ? AND s.application_id IS NULL",
			      process->unit->application_id))
			ask_to_read(process, row_text(secret, "uri"));
}

static void send_next(struct process *process);

/* What it names may have gone, or come back in a restore, and a leader may have been deposed. */
static void hear(struct process *process, const json_t *response, const struct err *failure)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *request = json_keep(&a, json_incref(json_array_get(process->requests, 0)));
	const char *verb = json_get_text(request, "verb");
	bool reading = str_eq(verb, "get");

	json_array_remove(process->requests, 0);
	if (failure && (strstr(failure->msg, "not the leader") ||
			(failure->code == ERR_ALREADY_EXISTS && process->machine->sim->restores)))
		process->refused = true;
	else if (failure && failure->code != ERR_NOT_FOUND)
		require(process, reading && failure->code == ERR_UNAUTHORIZED, failure);

	if (str_eq(verb, "info"))
		hear_of_own(&a, process, json_get_text(request, "label"), response);
	if (reading && response) {
		json_t *values = json_keep(
			&a, secret_content_decode(&a, json_object_get(response, "content")));
		json_put_text(process->unit->witness.secrets_read, json_get_text(request, "id"),
			      json_get_text(values, TEXT_KEY));
	}
	send_next(process);
}

static void send_next(struct process *process)
{
	const json_t *request = json_array_get(process->requests, 0);
	struct err e;

	if (request)
		require(process,
			context_use_secret(process->context, request,
					   process_waiter_then(process, hear), &e),
			&e);
}

static bool is_owner(const struct process *process)
{
	return charm_of_hash(process->unit->witness.charm)->shares_secret;
}

void secrets_run_hook(struct process *process)
{
	SCOPED(arena_free) struct arena a = { 0 };

	act_as_reader(&a, process);
	if (is_owner(process))
		act_as_owner(process);
	if (str_eq(process->hook, "secret-remove"))
		remove_revision(process);
	send_next(process);
}
