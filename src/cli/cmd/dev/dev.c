/* dev: deploys a project, refreshes it at each save, and shows what its units do. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/client/controller_check.h"
#include "cli/cmd/application/deploy.h"
#include "cli/cmd/dev/follow.h"
#include "cli/cmd/dev/project.h"
#include "cli/cmd/dev/saves.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "spec/agent_conf.h"
#include "spec/charm/charm.h"
#include "spec/settings/logging_config.h"

/* The first whose log stream can be resumed. */
#define NEEDED_RELEASE 101
#define RETRY_DELAY SECOND

struct dev {
	struct invocation *in;
	struct dev_project project;
	struct saves *saves;
	struct follower *log, *statuses;
	int ended_fd; /* readable once a follower has ended */
	bool owed;    /* the last refresh failed for a reason that will pass */
};

static void release(void *object)
{
	struct dev *d = object;

	dev_project_close(&d->project);
	fd_close(&d->ended_fd);
}

static bool read_arguments(struct dev *d, struct err *e)
{
	struct arena *a = d->in->arena;
	struct dev_project *p = &d->project;
	const char *path = d->in->args.items[0];

	if (!dir_exists(path))
		return err_set(e, file_exists(path) ? ERR_NOT_VALID : ERR_NOT_FOUND,
			       "\"%s\" is not a directory; dev watches a charm's source", path);
	p->directory = strchr("./", path[0]) ? path : arena_printf(a, "./%s", path);

	const json_t *charm = charm_read(a, p->directory, e);
	p->charm_name = json_get_text(json_object_get(charm, "meta"), "name");
	p->application = d->in->args.count > 1 ? d->in->args.items[1] : p->charm_name;
	return charm && entity_check(TAG_APPLICATION, p->application, e);
}

static bool check_logging(struct session *s, struct err *e)
{
	const json_t *response = session_call(s, "ModelConfig.ModelGet", NULL, e);
	const json_t *setting =
		json_object_get(json_object_get(response, "config"), "logging-config");

	if (logging_config_level(json_get_or(setting, "value", ""), AGENT_MODULE) > LOG_INFO)
		output_warning(
			s->in,
			"the model's logging-config hides hooks and statuses; add \"" AGENT_MODULE
			"=INFO\" to it");
	return response != NULL;
}

/* Nothing but the end of the output ends the command. */
static bool refresh(struct dev *d, struct err *e)
{
	bool was_owed = d->owed;

	d->owed = false;
	if (dev_project_refresh(&d->project, e))
		return true;
	if (!output_flush(d->in, e))
		return false;
	d->owed = e->code == ERR_UNREACHABLE || e->code == ERR_TRY_AGAIN;
	if (!d->owed)
		output_error(d->in, "cannot refresh %s: %s", d->project.application, e->msg);
	else if (!was_owed)
		output_warning(d->in, "cannot refresh %s yet: %s", d->project.application, e->msg);
	return true;
}

static bool attach(struct dev *d, const json_t *current, struct err *e)
{
	struct invocation *in = d->in;
	const struct deploy_options *o = in->options;
	const struct dev_project *p = &d->project;
	struct strings unused = deploy_flags_given(in, false);

	if (!str_eq(json_get_text(current, "name"), p->charm_name))
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"application \"%s\" runs the charm \"%s\", not \"%s\"; give another name: geas dev %s NAME",
			p->application, json_get_or(current, "name", ""), p->charm_name,
			p->directory);
	if (o->trust)
		strings_add(in->arena, &unused, "--trust");
	output_info(in, "Attaching to \"%s\"", p->application);
	if (unused.count)
		output_warning(in, "\"%s\" is deployed already, so these do not apply: %s",
			       p->application, strings_join(in->arena, unused, ", "));
	return charm_build_follow(in->arena, &d->project.build, current, e) && refresh(d, e);
}

/* A dying namesake is no obstacle to a deploy: the controller waits for it to go. */
static bool deploy_or_attach(struct dev *d, struct err *e)
{
	if (!deploy_aim(d->in, &d->project.build, e))
		return false;

	json_t *params = json_pack("{s:s}", "application", d->project.application);
	const json_t *current =
		session_call(d->project.session, "Application.GetCharmURLOrigin", params, e);

	if (json_get_bool(current, "alive"))
		return attach(d, current, e);
	return (current || e->code == ERR_NOT_FOUND) && dev_project_deploy(&d->project, e);
}

/* Each refresh is one transaction, so there is nothing to finish or to undo. */
static void leave(UNUSED int signal)
{
	_exit(0);
}

/* The files and the log are watched from before the deploy, so that nothing is missed. */
static bool begin(struct dev *d, struct err *e)
{
	struct invocation *in = d->in;
	struct dev_project *p = &d->project;

	d->ended_fd = eventfd(0, EFD_CLOEXEC);
	if (d->ended_fd < 0)
		return err_errno(e, "cannot make an eventfd");

	struct session *s = p->session = session_open_model(in, e);
	if (!s ||
	    !controller_check_release(s->target.controller, s->login, NEEDED_RELEASE, "dev", e) ||
	    !check_logging(s, e))
		return false;
	d->saves = saves_watch(in->arena, p->directory, e);
	d->log = d->saves ? log_follower_new(s, p->application, e) : NULL;
	if (!d->log || !deploy_or_attach(d, e))
		return false;

	signal(SIGINT, leave);
	signal(SIGTERM, leave);
	output_info(in, "Watching %s; Ctrl-C leaves \"%s\" deployed", p->directory, p->application);
	d->statuses = status_follower_new(s, p->application, e);
	return d->statuses && follower_start(d->log, d->ended_fd, e) &&
	       follower_start(d->statuses, d->ended_fd, e);
}

static bool take_turn(struct dev *d, struct err *e)
{
	struct pollfd fds[] = { { d->saves->fd, POLLIN }, { d->ended_fd, POLLIN } };
	int ready = poll(fds, COUNT_OF(fds), d->owed ? RETRY_DELAY : -1);
	bool saved = false;

	if (ready < 0)
		return errno == EINTR || err_errno(e, "cannot wait for a save");
	if (fds[1].revents) {
		const struct follower *ended = d->log->ended ? d->log : d->statuses;

		*e = ended->error;
		d->in->exit_status = ended->in.exit_status;
		return false;
	}
	if (fds[0].revents && !saves_take(d->saves, &saved, e))
		return false;
	return !(saved || d->owed) || refresh(d, e);
}

static bool dev(struct invocation *in, struct err *e)
{
	/* The arena releases it after the followers, which use it. */
	struct dev *d = arena_defer(in->arena, release, arena_alloc(in->arena, sizeof *d));

	*d = (struct dev){ in, .ended_fd = -1 };
	if (!read_arguments(d, e) || !begin(d, e))
		return false;
	while (take_turn(d, e))
		continue;
	/* The cause is to be the last line. */
	follower_stop(d->log);
	follower_stop(d->statuses);
	return false;
}

static const struct flag dev_flags[] = {
	DEPLOY_FLAGS,
	{ 0 },
};

const struct command cmd_dev = {
	.name = "dev",
	.usage = "<directory> [<application>]",
	.summary = "Deploy a charm's source, and refresh it at each save.",
	.help = "It deploys the directory as deploy does, or attaches to the application if that\n"
		"exists. Each save then refreshes it, and a unit in error retries its hook with\n"
		"the new code. Hooks, statuses, juju-log and tracebacks show as they happen.\n"
		"\n"
		"Ctrl-C leaves the application as it is.\n"
		"\n"
		"Examples:\n"
		"    geas dev .\n"
		"    geas dev ./web canary -n 2 --config port=8080\n",
	.min_args = 1,
	.max_args = 2,
	.shared = WITH_MODEL,
	OPTIONS(struct deploy_options, dev_flags),
	.defaults = &deploy_defaults,
	.run = dev,
};
