/*
 * Jobs on this machine's containers. Each runs as a process, agent/container.h, so LXD's work
 * neither holds up the agent nor stays in its memory. Every job is safe to repeat.
 */
#include "agent/container.h"

#include "agent/core/internal.h"
#include "spec/agent_conf.h"
#include "spec/names.h"

#define MOST_AT_ONCE 4

struct container {
	struct container *next;
	int64_t id;
	int64_t process; /* 0 while none runs */
	int64_t serial;  /* of the last job that was started */
	char *attached;  /* the address that the host was last given a route to */
	bool attaching;
	/* LXD must be installed, and apt would collide with a hook's. */
	bool needs_lock;
	struct claim claim;
};

static void container_free(struct agent *agent, struct container *c)
{
	lock_release(&agent->locks, &c->claim);
	free(c->attached);
	free(c);
}

void agent_containers_free(struct agent *agent)
{
	while (agent->containers) {
		struct container *c = agent->containers;

		agent->containers = c->next;
		container_free(agent, c);
	}
}

void agent_containers_follow_documents(struct agent *agent)
{
	JSON_EACH_KEY (key, doc, wanted_all(&agent->wanted, "container")) {
		struct container **at = &agent->containers;
		int64_t id = json_get_int(doc, "id");

		while (*at && (*at)->id != id)
			at = &(*at)->next;
		if (!*at) {
			*at = xalloc(sizeof **at);
			**at = (struct container){ .id = id, .claim.owner = "the machine" };
		}
	}
}

static void start(struct agent *agent, struct container *c, const json_t *doc, const char *job)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *tag =
		tag_format(&a, TAG_MACHINE, json_get_or(agent_machine(agent), "name", ""));
	json_t *order = json_keep(&a, json_copy((json_t *)doc));

	json_put_text(order, "job", job);
	json_put_bool(order, "may-install", c->needs_lock);
	c->process = ++agent->last_process;
	c->attaching = str_eq(job, CONTAINER_ATTACH);

	/* JSON is one line that starts with a brace, so it cannot end the here-document. */
	struct process_request request = {
		.id = c->process,
		.kind = PROCESS_COMMAND,
		.command = arena_printf(&a, "exec %s " ROLE_CONTAINER " %s <<'END'\n%s\nEND\n",
					agent_binary_path(&a, tag), tag, json_text(&a, order)),
	};
	agent->host.start_process(agent->host.context, &request);
}

static bool advance(struct agent *agent, struct container *c, const json_t *doc)
{
	const char *job = json_get_text(doc, "job");
	const char *address = json_get_text(doc, "address");

	/* A route does not outlast a reboot, so each start of the agent puts it back. */
	if (address && !str_eq(address, c->attached) && !str_eq(job, "destroy")) {
		free(c->attached);
		c->attached = xstrdup(address);
		start(agent, c, doc, CONTAINER_ATTACH);
		return true;
	}
	if (!str_eq(job, "create"))
		c->needs_lock = false;
	if (!c->needs_lock && lock_release(&agent->locks, &c->claim))
		return true;
	if (!job || (c->serial == json_get_int(doc, "serial") && !c->needs_lock))
		return false;
	if (c->needs_lock && !lock_acquire(&agent->locks, &c->claim, MACHINE_LOCK, agent->now))
		return false;
	c->claim.doing = "installing LXD";
	c->serial = json_get_int(doc, "serial");
	start(agent, c, doc, job);
	return true;
}

bool agent_containers_advance(struct agent *agent)
{
	int running = 0;

	for (struct container *c = agent->containers; c; c = c->next)
		running += c->process != 0;
	for (struct container **at = &agent->containers; *at; at = &(*at)->next) {
		struct container *c = *at;
		const json_t *doc = wanted_numbered(&agent->wanted, "container", c->id);

		if (c->process)
			continue;
		if (!doc) {
			*at = c->next;
			container_free(agent, c);
			return true;
		}
		if (running < MOST_AT_ONCE && link_current(&agent->link) && advance(agent, c, doc))
			return true;
	}
	return false;
}

static json_t *read_result(struct arena *a, const struct process_result *ended)
{
	struct err e;
	json_t *result =
		ended->out.length ? json_parse(a, ended->out.bytes, ended->out.length, &e) : NULL;

	if (json_is_object(result))
		return result;
	result = json_keep(a, json_object());
	json_put_text(result, "error",
		      arena_printf(a, "the host's agent could not do it: %s%.*s",
				   str_or(ended->start_error, ended->signal ? "it was killed" : ""),
				   (int)ended->err.length,
				   ended->err.length ? ended->err.bytes : ""));
	return result;
}

static void finish(struct agent *agent, struct container *c, const struct process_result *ended)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *result = read_result(&a, ended);
	const char *error = json_get_text(result, "error");

	c->process = 0;
	if (c->attaching) {
		if (error)
			agent_log(agent, LOG_ERROR, NULL, "cannot route to the container at %s: %s",
				  c->attached, error);
		return;
	}
	lock_release(&agent->locks, &c->claim);
	c->needs_lock = json_get_bool(result, "needs-install");
	if (!c->needs_lock)
		link_tell(&agent->link, "FinishContainerJob",
			  json_pack("{s:I, s:I, s:O}", "id", (json_int_t)c->id, "serial",
				    (json_int_t)c->serial, "result", result));
}

void agent_containers_process_ended(struct agent *agent, int64_t id,
				    const struct process_result *result)
{
	for (struct container *c = agent->containers; c; c = c->next)
		if (c->process == id)
			finish(agent, c, result);
}
