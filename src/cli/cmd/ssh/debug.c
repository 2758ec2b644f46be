/* debug-hooks and debug-code. */
#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "cli/cmd/ssh/ssh.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cloud/install.h"
#include "net/openssh.h"
#include "proto/messages.h"
#include "spec/names.h"

#define UNIT_HOOKS                                                                    \
	"install start config-changed upgrade-charm stop remove update-status "       \
	"leader-elected leader-deposed leader-settings-changed collect-metrics "      \
	"meter-status-changed pre-series-upgrade post-series-upgrade secret-changed " \
	"secret-expired secret-remove secret-rotate"
#define RELATION_HOOKS \
	"relation-created relation-joined relation-changed relation-departed relation-broken"
#define STORAGE_HOOKS "storage-attached storage-detaching"

/* Leaves tmux's screen and keypad mode, and shows the cursor. */
#define RESET_SCREEN "\033[?1049l\033[?1l\033>\033[?2004l\033[?25h"

extern const struct embedded_file debug_files[];

struct debug_options {
	struct ssh_options ssh;
	const char *at;
};

struct debug_login {
	struct ssh_login login;
	struct termios modes; /* of our terminal, before tmux had it */
};

static void add_hooks(struct arena *a, struct strings *hooks, const char *owner, const char *kinds)
{
	STRINGS_EACH (kind, strings_split(a, kinds, " "))
		strings_add(a, hooks, arena_printf(a, "%s-%s", owner, kind));
}

/* Juju's list, which has a few that Geas never runs. */
static struct strings hooks_of(struct arena *a, const json_t *charm)
{
	const json_t *meta = json_object_get(charm, "meta");
	struct strings hooks = strings_split(a, UNIT_HOOKS, " ");

	add_hooks(a, &hooks, IMPLICIT_ENDPOINT, RELATION_HOOKS);
	STRINGS_EACH (role, STRINGS_OF("provides", "requires", "peers"))
		JSON_EACH_KEY (name, endpoint, json_object_get(meta, role))
			if (!str_eq(name, IMPLICIT_ENDPOINT))
				add_hooks(a, &hooks, name, RELATION_HOOKS);
	JSON_EACH_KEY (name, store, json_object_get(meta, "storage"))
		add_hooks(a, &hooks, name, STORAGE_HOOKS);
	strings_sort(hooks);
	return hooks;
}

static struct strings actions_of(struct arena *a, const json_t *charm)
{
	struct strings actions = { 0 };

	JSON_EACH_KEY (name, spec, json_object_get(json_object_get(charm, "actions"), "specs"))
		strings_add(a, &actions, name);
	strings_sort(actions);
	return actions;
}

static const json_t *charm_of(struct session *s, const char *unit, struct err *e)
{
	json_t *params = json_pack("{s:s}", "application", path_parent(s->in->arena, unit));
	const json_t *found = session_call_plain(s, "Application.GetCharmURLOrigin", params, e);

	if (!found)
		return NULL;
	return session_call(s, "Charms.CharmInfo",
			    json_pack("{s:s}", "url", json_get_or(found, "url", "")), e);
}

static bool check_names(struct session *s, const char *target, struct strings names, struct err *e)
{
	struct arena *a = s->in->arena;
	const json_t *charm = charm_of(s, target, e);
	if (!charm)
		return false;

	struct strings hooks = hooks_of(a, charm), actions = actions_of(a, charm);
	STRINGS_EACH (name, names) {
		if (strings_contain(hooks, name) || strings_contain(actions, name))
			continue;
		/* The lists are longer than an error holds. */
		output_error(
			s->in,
			"unit \"%s\" contains neither hook nor action \"%s\", valid actions are"
			" [%s] and valid hooks are [%s]",
			target, name, strings_join(a, actions, " "), strings_join(a, hooks, " "));
		return err_set(e, ERR_NOT_VALID, "%s", "");
	}
	return true;
}

static const char *greeting(struct arena *a, const char *unit, struct strings names, const char *at)
{
	return arena_printf(
		a, "Debugging %s: %s.\nEach opens a window, %s.\nCtrl-a d ends the session.\n",
		unit, names.count ? strings_join(a, names, ", ") : "every hook and action",
		str_empty(at) ? "with a shell in its place"
			      : arena_printf(a, "and runs there with JUJU_DEBUG_AT=%s", at));
}

static struct strings session_command(struct arena *a, const char *unit, struct strings names,
				      const char *at)
{
	json_t *request = json_keep(a, json_pack("{s:o}", "hooks", json_from_strings(names)));
	struct strings words = { 0 };

	json_put_nonempty(request, "debug-at", at);
	STRINGS_EACH (word, STRINGS_OF("sh", "-c", debug_files->bytes, "sh", unit,
				       tag_format(a, TAG_UNIT, unit), json_text(a, request),
				       greeting(a, unit, names, at)))
		strings_add(a, &words, install_quote(a, word));
	return words;
}

/* tmux cannot put the terminal back if its machine is stopped or removed under it. */
static void restore_terminal(const struct ssh_login *login, int status)
{
	const struct debug_login *debug = CONTAINER_OF(login, struct debug_login, login);

	if (status != shell_status(SIGKILL) && status != SSH_EXIT_FAILURE)
		return;
	if (tcsetattr(STDIN_FILENO, TCSANOW, &debug->modes) == 0)
		fputs(RESET_SCREEN, stderr);
}

static bool debug(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct debug_options *options = in->options;
	const char *target = in->args.items[0], *unit;
	struct strings names = args_from(in, 1);
	struct debug_login d = { .login = { .as_root = true, .before_exit = restore_terminal } };

	if (!unit_name_valid(target) && !str_ends_with(target, "/leader"))
		return err_set(e, ERR_USAGE, "\"%s\" is not a valid unit name", target);
	if (strings_contain(names, "*"))
		names = (struct strings){ 0 };
	if (!ssh_choose_terminal(&options->ssh, &d.login.terminal, e))
		return false;

	struct session *s = session_open_model(in, e);
	if (!s || (names.count && !check_names(s, target, names, e)))
		return false;

	const char *tag = ssh_find_tag(s, target, e);
	if (!tag || !tag_parse(a, tag, TAG_UNIT, &unit, e) ||
	    !session_call_one(s, "Geas.WaitDebuggable", params_entity(tag), e))
		return false;
	if (!d.login.terminal)
		return err_set(e, ERR_NOT_VALID, "%s needs a terminal, for tmux",
			       in->command->name);

	d.login.target = unit;
	d.login.words = session_command(a, unit, names, options->at);
	tcgetattr(STDIN_FILENO, &d.modes);
	if (!ssh_log_in(s, &d.login, e))
		return false;
	restore_terminal(&d.login, in->exit_status);
	return true;
}

#define SESSION_HELP                                                                        \
	"The unit may be APPLICATION/leader. With no names, or with *, every hook and\n"    \
	"action is taken. Ctrl-a d ends the session, as does a lost connection: a hook\n"   \
	"that is held then runs as usual. A unit has one session, which a second command\n" \
	"takes over. For a hook that has failed, start a session and run \"geas resolved\".\n"

static const struct flag debug_hooks_flags[] = { SSH_FLAGS, { 0 } };

static const struct flag debug_code_flags[] = {
	{ "at", 0, "Where to stop, as JUJU_DEBUG_AT (default: all)", AT(struct debug_options, at) },
	SSH_FLAGS,
	{ 0 },
};

const struct command cmd_debug_hooks = {
	.name = "debug-hooks",
	.aliases = "debug-hook",
	.usage = "<unit> [<hook or action> ...]",
	.summary = "Run a unit's hooks and actions by hand, in tmux.",
	.help = "Each opens a window with a shell in its place, in the charm's directory and with\n"
		"its environment. Run ./dispatch there as often as you like. The shell's exit\n"
		"status is the hook's.\n"
		"\n" SESSION_HELP "\n"
		"Examples:\n"
		"    geas debug-hooks web/0\n"
		"    geas debug-hooks web/leader config-changed db-relation-joined\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no unit name specified",
	.shared = WITH_MODEL,
	OPTIONS(struct debug_options, debug_hooks_flags),
	.run = debug,
};

const struct command cmd_debug_code = {
	.name = "debug-code",
	.usage = "<unit> [<hook or action> ...]",
	.summary = "Run a unit's hooks and actions in tmux, and stop at their breakpoints.",
	.help = "Each runs in a window, with JUJU_DEBUG_AT set. A charm that uses ops then starts\n"
		"pdb: before each observer for \"hook\", at the breakpoints with the given names,\n"
		"which commas separate, and at all of those for \"all\".\n"
		"\n" SESSION_HELP "\n"
		"Examples:\n"
		"    geas debug-code web/0\n"
		"    geas debug-code --at hook web/leader config-changed\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no unit name specified",
	.shared = WITH_MODEL,
	OPTIONS(struct debug_options, debug_code_flags),
	.defaults = &(const struct debug_options){ .at = "all" },
	.run = debug,
};
