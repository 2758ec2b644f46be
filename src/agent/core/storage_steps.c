/*
 * Takes the steps that the `storage` documents name, one at a time. Steps are safe to repeat, and
 * nothing is recorded: a new agent takes them all again, which is what restores mounts after a
 * boot.
 */
#include "agent/core/internal.h"
#include "agent/core/storage_hooks.h"
#include "base/clock.h"

/* As the controller reckons it for status. */
#define FIRST_RETRY (2 * SECOND)
#define LONGEST_RETRY (5 * MINUTE)

/* Of the document's present step: {serial, taken, failures, lost, retry-at}; or NULL. */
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

/* A storage-detaching hook must never find other storage at its location. */
static bool awaits_release(const struct agent *agent, const json_t *document)
{
	for (const struct unit_runner *unit = agent->units; unit; unit = unit->next)
		if (unit->view.unit && storage_stands_in_way(unit->record, &unit->view, document))
			return true;
	return false;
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
		    !is_due(agent, progress_of(agent, name, document)) ||
		    awaits_release(agent, document))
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
		json_put_bool(progress, "lost", failure->code == ERR_NOT_FOUND);
		if (failure->code != ERR_NOT_SUPPORTED)
			json_put_int(progress, "retry-at",
				     agent->now + backoff(failures, FIRST_RETRY, LONGEST_RETRY));
		json_put_text(params, "error", failure->msg);
		json_put_text(params, "code", err_code_name(failure->code));
	}
	link_tell(&agent->link, "EndStorageStep", params);
}

static bool must_let_go(const struct agent *agent, const struct unit_runner *unit)
{
	JSON_EACH_KEY (name, document, wanted_all(&agent->wanted, "storage"))
		if (storage_stands_in_way(unit->record, &unit->view, document))
			return true;
	return false;
}

/* Data that has gone will not come, so it must not hold up its own removal. */
static bool is_awaited(const struct unit_runner *unit, const char *name, const json_t *progress)
{
	return !json_get_bool(progress, "taken") &&
	       (!json_get_bool(progress, "lost") || storage_is_back(&unit->view, INT64_MAX, name));
}

bool agent_storage_holds(const struct agent *agent, const struct unit_runner *unit)
{
	JSON_EACH_KEY (name, document, wanted_all(&agent->wanted, "storage"))
		if (json_get_bool(document, "done") &&
		    str_eq(json_get_text(document, "unit"), unit->name) &&
		    is_awaited(unit, name, progress_of(agent, name, document)))
			return !must_let_go(agent, unit);
	return false;
}

void agent_storage_free(struct agent *agent)
{
	json_decref(agent->storage.running);
	json_decref(agent->storage.progress);
}
