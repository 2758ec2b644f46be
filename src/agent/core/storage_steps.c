/*
 * Takes the steps that the `storage` documents name, one at a time. Steps are safe to repeat, and
 * nothing is recorded: a new agent takes them all again, which is what restores mounts after a
 * boot.
 */
#include "agent/core/internal.h"
#include "base/clock.h"

/* As the controller reckons it for status. */
#define FIRST_RETRY (2 * SECOND)
#define LONGEST_RETRY (5 * MINUTE)

/* Of the document's present step: {serial, taken, failures, retry-at}; or NULL. */
static json_t *progress_of(const struct agent *agent, const char *name, const json_t *document)
{
	json_t *progress = json_object_get(agent->storage.progress, name);
	return json_get_int(progress, "serial") == json_get_int(document, "serial") ? progress
										    : NULL;
}

static bool is_due(struct agent *agent, const json_t *progress)
{
	return !progress || (json_object_get(progress, "retry-at") &&
			     agent_reached(agent, json_get_int(progress, "retry-at")));
}

/* A charm's LXD profile may be what gives the machine its loop devices. */
static bool awaits_profile(const struct agent *agent, const json_t *document)
{
	return json_get_bool(wanted_machine(&agent->wanted), "awaiting-profile") &&
	       str_eq(json_get_text(document, "step"), "attach") &&
	       !json_get_bool(document, "done");
}

static void forget_removed(struct agent *agent)
{
	json_t *kept = json_object();

	JSON_EACH_KEY (name, document, wanted_all(&agent->wanted, "storage"))
		json_put(kept, name, json_incref(progress_of(agent, name, document)));
	json_decref(agent->storage.progress);
	agent->storage.progress = kept;
}

void agent_storage_advance(struct agent *agent)
{
	if (agent->storage.running || !link_current(&agent->link))
		return;
	JSON_EACH_KEY (name, document, wanted_all(&agent->wanted, "storage")) {
		if (awaits_profile(agent, document) ||
		    !is_due(agent, progress_of(agent, name, document)))
			continue;
		forget_removed(agent);
		agent->storage.running = json_incref(document);
		agent->host.take_storage_step(agent->host.context, document);
		return;
	}
}

void agent_storage_record(struct agent *agent, const struct err *failure)
{
	SCOPED(json_release) json_t *document = agent->storage.running;
	const char *name = json_get_or(document, "name", "");
	int64_t failures = json_get_int(progress_of(agent, name, document), "failures");
	json_t *progress = json_put(agent->storage.progress, name, json_object());
	json_t *params = json_object();

	agent->storage.running = NULL;
	json_put_int(progress, "serial", json_get_int(document, "serial"));
	json_put_bool(progress, "taken", !failure);
	json_put_text(params, "storage", name);
	json_put_int(params, "serial", json_get_int(document, "serial"));
	if (failure) {
		if (failures++ == 0)
			agent_log(agent, LOG_ERROR, NULL, "cannot %s storage %s: %s",
				  json_get_or(document, "step", ""), name, failure->msg);
		json_put_int(progress, "failures", failures);
		if (failure->code != ERR_NOT_SUPPORTED)
			json_put_int(progress, "retry-at",
				     agent->now + backoff(failures, FIRST_RETRY, LONGEST_RETRY));
		json_put_text(params, "error", failure->msg);
		json_put_text(params, "code", err_code_name(failure->code));
	}
	link_tell(&agent->link, "EndStorageStep", params);
}

bool agent_storage_holds(const struct agent *agent, const char *unit)
{
	JSON_EACH_KEY (name, document, wanted_all(&agent->wanted, "storage"))
		if (json_get_bool(document, "done") &&
		    str_eq(json_get_text(document, "unit"), unit) &&
		    !json_get_bool(progress_of(agent, name, document), "taken"))
			return true;
	return false;
}

void agent_storage_free(struct agent *agent)
{
	json_decref(agent->storage.running);
	json_decref(agent->storage.progress);
}
