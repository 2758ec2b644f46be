#include "cli/cmd/status/message.h"

#include "cli/cmd/status/view.h"
#include "cli/render/reshape.h"
#include "cli/render/text.h"

/* `why` and the structured formats have the whole of it. */
#define MESSAGE_COLUMNS 120

/* A hook's output ends with its cause. */
static const char *last_line(struct arena *a, const char *text)
{
	struct strings lines = strings_split(a, str_trim(a, text), "\r\n");

	return text_shorten(a, lines.count ? lines.items[lines.count - 1] : "", MESSAGE_COLUMNS);
}

/* A Message cell: parts that say something new, joined by semicolons. */
struct message {
	struct arena *arena;
	const char *text;
};

static void message_add(struct message *m, const char *label, const char *part)
{
	if (str_empty(part) || strstr(m->text, part))
		return;
	m->text = arena_printf(m->arena, "%s%s%s%s", m->text, *m->text ? "; " : "", label, part);
}

static void message_add_failure(struct message *m, const json_t *status)
{
	const char *error = json_get_text(status, "last-error");

	if (error)
		message_add(m, "last error: ", last_line(m->arena, error));
	message_add(m, "next try: ", json_get_text(status, "next-try"));
}

static void message_add_wait(struct message *m, const json_t *status)
{
	message_add(m, "", json_get_text(status, "waiting-for"));
	message_add_failure(m, status);
}

static struct message message_of(struct arena *a, const json_t *status)
{
	struct message m = { a,
			     text_shorten(a, json_get_or(status, "message", ""), MESSAGE_COLUMNS) };

	message_add_wait(&m, status);
	return m;
}

const char *message_of_model(struct arena *a, const json_t *model)
{
	struct message m = message_of(a, json_object_get(model, "model-status"));

	message_add(&m, "upgrade available: ", json_get_text(model, "upgrade-available"));
	return m.text;
}

const char *message_of_saas(struct arena *a, const json_t *saas)
{
	struct message m = { a, "" };

	message_add_wait(&m, json_object_get(saas, "application-status"));
	message_add(&m, "", json_get_text(saas, "life"));
	return m.text;
}

const char *message_of_application(struct arena *a, const json_t *application)
{
	struct message m = message_of(a, json_object_get(application, "application-status"));

	message_add(&m, "", json_get_text(application, "life"));
	return m.text;
}

/*
 * The "install" of "running install hook", or the "backup" of "running action backup". Juju names
 * no hook of a relation, a store or a secret.
 */
static const char *activity(struct arena *a, const json_t *agent)
{
	static const char named_hooks[] =
		"config-changed install leader-deposed leader-elected leader-settings-changed "
		"remove start stop update-status upgrade-charm";
	const char *running = str_after(json_get_or(agent, "message", ""), "running ");
	const char *first, *rest;

	if (!running || !str_cut(a, running, ' ', &first, &rest))
		return NULL;
	if (str_eq(first, "action"))
		return rest;
	return str_has_word(named_hooks, first) ? first : NULL;
}

static bool in_error(const json_t *unit)
{
	return str_eq(status_current(unit, "workload-status"), "error");
}

const char *message_of_unit(struct arena *a, const json_t *unit)
{
	const json_t *agent = json_object_get(unit, "juju-status");
	const char *text = json_get_or(json_object_get(unit, "workload-status"), "message", "");
	const char *doing = activity(a, agent);
	/* Such a message is the reason for the wait already. */
	bool explained = str_eq(text, "waiting for machine") || in_error(unit);

	if (doing)
		text = arena_printf(a, "(%s) %s", doing, text);
	else if (!*text && str_eq(status_current(unit, "juju-status"), "allocating"))
		text = json_get_or(agent, "message", "");

	struct message m = { a, text_shorten(a, text, MESSAGE_COLUMNS) };

	if (!explained)
		message_add(&m, "", json_get_text(agent, "waiting-for"));
	if (!in_error(unit))
		message_add_failure(&m, agent);
	message_add(&m, "", json_get_text(agent, "life"));
	return m.text;
}

const char *message_of_machine(struct arena *a, const json_t *machine)
{
	const json_t *agent = json_object_get(machine, "juju-status");
	struct message m = message_of(a, json_object_get(machine, "machine-status"));

	if (!str_eq(status_current(machine, "juju-status"), "down"))
		message_add(&m, "", json_get_text(agent, "message"));
	message_add_wait(&m, agent);
	message_add(&m, "", json_get_text(agent, "life"));
	return m.text;
}

const char *message_of_relation(struct arena *a, const json_t *relation)
{
	const json_t *status = json_object_get(relation, "status");
	const char *current = json_get_or(status, "status", "");
	struct message m = { a, str_eq(current, "joined") ? "" : current };
	const char *reason = text_shorten(a, json_get_or(status, "info", ""), MESSAGE_COLUMNS);

	if (*reason)
		m.text = str_trim(a, arena_printf(a, "%s  %s", m.text, reason));

	json_t *wait = json_keep(a, json_object());

	reshape_copy(wait, json_object_get(status, "data"), "waiting-for last-error");
	message_add_wait(&m, wait);
	return m.text;
}

const char *message_of_failed_hook(struct arena *a, const json_t *unit)
{
	const json_t *agent = json_object_get(unit, "juju-status");
	const char *error = json_get_text(agent, "last-error");

	if (!error || !in_error(unit))
		return NULL;

	struct message m = { a, text_one_line(a, str_last_line(error)) };
	message_add(&m, "next try: ", json_get_text(agent, "next-try"));
	return m.text;
}
