/* ssh and scp. */
#include "cli/cmd/ssh/ssh.h"

#include <unistd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/file.h"
#include "cli/client/ssh_silence.h"
#include "cli/cmd/ssh/sandbox_ssh.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cloud/install.h"
#include "cloud/network/shell.h"
#include "jujudata/keys.h"
#include "net/openssh.h"
#include "spec/names.h"
#include "spec/ssh_key.h"

#define MACHINE_PATIENCE (2 * MINUTE)
#define SCP_WITH_VALUE "DFJPSXcilo"

/* The hosts that one command reaches. */
struct trip {
	struct invocation *in;
	struct session *session;
	struct buf known_hosts;
	struct strings unannounced; /* the addresses that the user has not been told we wait for */
	struct strings argv;
	bool has_private; /* on a local controller's own network */
	bool has_sandbox, has_stranger;
	const char *scratch; /* a temporary directory, once one is needed */
};

static void trip_end(struct trip *t)
{
	struct err e;

	buf_free(&t->known_hosts);
	if (t->scratch && !tree_remove(t->scratch, &e))
		output_warning(t->in, "%s", e.msg);
}

static json_t *ask_about(struct trip *t, const char *method, const char *tag, struct err *e)
{
	json_t *params = params_entity(tag);

	json_put_bool(params, "wait", true);
	json_put_int(params, "wait-timeout", MACHINE_PATIENCE * NANOSECONDS_PER_MS);
	return session_call_one(t->session, method, params, e);
}

const char *ssh_find_tag(struct session *s, const char *name, struct err *e)
{
	struct arena *a = s->in->arena;

	if (machine_name_valid(name))
		return tag_format(a, TAG_MACHINE, name);
	if (unit_name_valid(name))
		return tag_format(a, TAG_UNIT, name);
	if (!str_ends_with(name, "/leader"))
		return err_null(e, ERR_USAGE, "\"%s\" is not a unit, a machine or an address",
				name);

	const char *tag = tag_format(a, TAG_APPLICATION, path_parent(a, name));
	json_t *leader = session_call(s, "Application.Leader", json_pack("{s:s}", "tag", tag), e);
	if (!leader || !rpc_item_ok(leader, e))
		return NULL;
	return tag_format(a, TAG_UNIT, json_get_or(leader, "result", ""));
}

static const char *find_host(struct trip *t, const char *name, struct err *e)
{
	const struct ssh_options *options = t->in->options;
	const char *tag = ssh_find_tag(t->session, name, e);
	const json_t *found = tag ? ask_about(t, "SSHClient.PublicAddress", tag, e) : NULL;
	const char *address = json_get_or(found, "address", "");

	if (!found)
		return NULL;
	if (json_get_text(found, "sandbox")) {
		t->has_sandbox = true;
		return arena_printf(t->in->arena, "%s" SANDBOX_SUFFIX,
				    json_get_text(found, "sandbox"));
	}
	if (t->session->target.local_directory && str_eq(name, "0") &&
	    str_ends_with(t->session->target.model, "/controller"))
		return err_null(e, ERR_NOT_SUPPORTED,
				"that machine is this host; the controller is in %s",
				t->session->target.local_directory);

	bool is_apart = json_get_bool(found, "private-network") && !getenv(SHELL_VARIABLE);
	bool is_private = is_apart && t->session->target.local_directory;
	if (is_apart && !is_private)
		output_warning(t->in,
			       "only the user who bootstrapped the controller has a way into that"
			       " machine's network; if %s does not answer, use `geas exec`",
			       address);
	t->has_private |= is_private;
	if (json_get_text(found, "absence"))
		output_info(t->in, "%s; waiting for SSH at %s", json_get_text(found, "absence"),
			    address);
	else if (!is_private)
		strings_add(t->in->arena, &t->unannounced, address);
	if (options->no_host_key_checks)
		return address;

	const json_t *keys = ask_about(t, "SSHClient.PublicKeys", tag, e);
	JSON_EACH (key, json_object_get(keys, "public-keys"))
		buf_printf(&t->known_hosts, "%s %s\n", address, json_string_value(key));
	return keys ? address : NULL;
}

/* [USER@]NAME as OpenSSH needs it, or NULL. Only scp needs brackets around IPv6. */
static const char *resolve(struct trip *t, const char *target, bool brackets, struct err *e)
{
	struct arena *a = t->in->arena;
	const char *user = SSH_USER, *host;

	openssh_split_user(a, target, &user, &host);
	if (strpbrk(host, ".:") && !strchr(host, '/')) {
		t->has_stranger = true;
		strings_add(a, &t->unannounced, host);
	} else {
		host = find_host(t, host, e);
	}
	if (!host)
		return NULL;
	if (user[0] == '-')
		return err_null(e, ERR_USAGE, "\"%s\" is not a user's name", user);
	brackets &= strchr(host, ':') && host[0] != '[';
	return arena_printf(a, brackets ? "%s@[%s]" : "%s@%s", user, host);
}

static const char *scratch_path(struct trip *t, const char *name, struct err *e)
{
	struct arena *a = t->in->arena;
	char *pattern = arena_printf(a, "%s/geas-ssh-XXXXXX", str_or(getenv("TMPDIR"), "/tmp"));

	if (!t->scratch && !(t->scratch = mkdtemp(pattern))) {
		err_errno(e, "cannot make directory %s", pattern);
		return NULL;
	}
	return path_join(a, t->scratch, name);
}

/* An address that the model does not know is checked against the user's own known_hosts. */
static bool add_host_checks(struct trip *t, struct strings *argv, struct err *e)
{
	struct arena *a = t->in->arena;
	const struct ssh_options *options = t->in->options;

	if (options->no_host_key_checks) {
		openssh_option(a, argv, "StrictHostKeyChecking=no");
		openssh_option(a, argv, "UserKnownHostsFile=/dev/null");
		openssh_option(a, argv, "LogLevel=ERROR");
	}
	if (t->known_hosts.len == 0)
		return true;

	const char *path = scratch_path(t, "known_hosts", e);
	if (!path)
		return false;
	openssh_option(a, argv, "StrictHostKeyChecking=yes");
	openssh_option(a, argv, "UpdateHostKeys=no");
	openssh_option(a, argv, "UserKnownHostsFile=%s%s", openssh_quote(a, path),
		       t->has_stranger ? " ~/.ssh/known_hosts" : "");
	return file_replace(path, t->known_hosts.data, t->known_hosts.len, 0600, SURVIVES_CRASH, e);
}

/* The controller may not know yet that the machine has gone. */
static void announce_silence(void *context)
{
	const struct trip *t = context;

	STRINGS_EACH (address, t->unannounced) {
		if (ssh_is_unanswered(t->in->arena, address, t->argv)) {
			output_info(t->in, "no answer yet; waiting for SSH at %s", address);
			return;
		}
	}
}

/* OpenSSH expands % in the command, and then gives it to a shell. */
static void route_through_network(const struct trip *t, struct strings *argv)
{
	struct arena *a = t->in->arena;
	const char *directory = install_quote(a, t->session->target.local_directory);

	openssh_option(a, argv, "ProxyUseFdpass=yes");
	openssh_option(a, argv, "ProxyCommand=/proc/%d/exe " ROLE_SSH_PROXY " %s %%h %%p", getpid(),
		       str_replace(a, directory, "%", "%%"));
}

static bool run_program(struct trip *t, const char *program, struct strings words, struct err *e)
{
	struct arena *a = t->in->arena;
	const struct ssh_options *options = t->in->options;
	struct strings argv = { 0 };

	session_close(t->session);
	strings_add(a, &argv, program);
	openssh_option(a, &argv, "PasswordAuthentication=no");
	openssh_option(a, &argv, "ServerAliveInterval=30");
	openssh_option(a, &argv, "ConnectionAttempts=10"); /* sshd may still be starting */
	if (t->has_private)
		route_through_network(t, &argv);
	if (!add_host_checks(t, &argv, e))
		return false;
	STRINGS_EACH (identity, options->identities) {
		strings_add(a, &argv, "-i");
		strings_add(a, &argv, identity);
	}
	client_keys_offer(a, &argv);
	STRINGS_EACH (word, words)
		strings_add(a, &argv, word);
	output_debug(t->in, "running %s", program);
	t->argv = argv;
	return openssh_run_watched(a, argv, NULL, (struct openssh_watcher){ t, announce_silence },
				   &t->in->exit_status, e);
}

static bool check_sandboxes_are_here(const struct trip *t, struct err *e)
{
	return t->session->target.local_directory ||
	       err_set(e, ERR_NOT_SUPPORTED,
		       "a local machine can be entered only by the user and on the host that "
		       "bootstrapped it; use `geas exec`");
}

/* As in Juju, a command gets a terminal too if we have one. */
bool ssh_choose_terminal(const struct ssh_options *options, bool *wanted, struct err *e)
{
	*wanted = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
	return !options->pty || str_eq(options->pty, "auto") || str_to_bool(options->pty, wanted) ||
	       err_set(e, ERR_USAGE, "--pty takes true, false or auto");
}

bool ssh_log_in(struct session *s, const struct ssh_login *login, struct err *e)
{
	struct invocation *in = s->in;
	struct arena *a = in->arena;
	SCOPED(trip_end) struct trip t = { in, s };
	struct strings words = { 0 };

	const char *destination = resolve(&t, login->target, false, e);
	if (!destination)
		return false;
	strings_add(a, &words, login->terminal ? "-tt" : "-T");
	strings_add(a, &words, destination);
	/* In a sandbox, sudo would keep the command from hearing that we have gone. */
	if (login->as_root && t.has_sandbox)
		strings_add(a, &words, "-lroot");
	if (login->as_root)
		strings_add(a, &words, t.has_sandbox ? "exec" : "exec sudo");
	STRINGS_EACH (word, login->words)
		strings_add(a, &words, word);
	if (!t.has_sandbox)
		return run_program(&t, "ssh", words, e);

	session_close(s);
	output_progress_end(in);
	if (!check_sandboxes_are_here(&t, e) ||
	    !sandbox_ssh(a, s->target.local_directory, words, &in->exit_status, e))
		return false;
	if (login->before_exit)
		login->before_exit(login, in->exit_status);
	_exit(in->exit_status); /* we are in the machine now, and our own files are out of reach */
}

static bool ssh(struct invocation *in, struct err *e)
{
	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no target name specified");

	struct ssh_login login = { .target = in->args.items[0], .words = args_from(in, 1) };
	if (!ssh_choose_terminal(in->options, &login.terminal, e))
		return false;

	struct session *s = session_open_model(in, e);
	return s && ssh_log_in(s, &login, e);
}

/* Where TARGET:PATH has its colon. NULL for a local file, which may have one too. */
static const char *find_colon(struct arena *a, const char *word)
{
	const char *bracket = strstr(word, "]:");
	const char *colon = bracket && strchr(word, '[') ? bracket + 1 : strchr(word, ':');
	const char *user, *name;

	if (!colon || colon == word || word[0] == '/' || word[0] == '.')
		return NULL;
	openssh_split_user(a, arena_strndup(a, word, (size_t)(colon - word)), &user, &name);
	return !strchr(name, '/') || unit_name_valid(name) || machine_name_valid(name) ||
			       str_ends_with(name, "/leader")
		       ? colon
		       : NULL;
}

static bool takes_next_word(const char *option)
{
	const char *letter = strpbrk(option, SCP_WITH_VALUE);
	return letter && !letter[1];
}

/* scp wants its options first, wherever the user put them. */
static bool sort_scp_words(struct trip *t, struct strings *options, struct strings *files,
			   struct err *e)
{
	struct arena *a = t->in->arena;
	struct strings args = t->in->args;

	for (size_t i = 0; i < args.count; i++) {
		const char *word = args.items[i];
		const char *colon = find_colon(a, word);

		if (word[0] == '-') {
			strings_add(a, options, word);
			if (takes_next_word(word) && i + 1 < args.count)
				strings_add(a, options, args.items[++i]);
		} else if (colon) {
			const char *target = arena_strndup(a, word, (size_t)(colon - word));
			const char *host = resolve(t, target, true, e);
			if (!host)
				return false;
			strings_add(a, files, arena_printf(a, "%s%s", host, colon));
		} else {
			strings_add(a, files, word);
		}
	}
	return files->count >= 2 || err_set(e, ERR_USAGE, "give a source and a destination");
}

/* -O asks for the protocol that needs only scp in the machine, and no SFTP server. */
static bool route_into_sandboxes(struct trip *t, struct strings *words, struct err *e)
{
	struct arena *a = t->in->arena;
	const char *link = scratch_path(t, SANDBOX_SSH_PROGRAM, e);

	if (!link || !check_sandboxes_are_here(t, e))
		return false;
	if (symlink(arena_printf(a, "/proc/%d/exe", getpid()), link) != 0)
		return err_errno(e, "cannot make %s", link);
	setenv(SANDBOX_SSH_DIRECTORY, t->session->target.local_directory, true);
	strings_add(a, words, "-O");
	strings_add(a, words, "-S");
	strings_add(a, words, link);
	return true;
}

static bool scp(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct ssh_options *options = in->options;
	SCOPED(trip_end) struct trip t = { in, session_open_model(in, e) };
	struct strings words = { 0 }, files = { 0 };

	if (!t.session || !sort_scp_words(&t, &words, &files, e) ||
	    (t.has_sandbox && !route_into_sandboxes(&t, &words, e)))
		return false;
	if (options->recursive)
		strings_add(a, &words, "-r");
	strings_add(a, &words, "--");
	STRINGS_EACH (path, files)
		strings_add(a, &words, path);
	return run_program(&t, "scp", words, e);
}

#define OPTION(member) AT(struct ssh_options, member)

static const struct flag ssh_flags[] = { SSH_FLAGS, { 0 } };

static const struct flag scp_flags[] = {
	{ NULL, 'i', "A private key to try first", OPTION(identities) },
	{ NULL, 'r', "Copy directories", OPTION(recursive) },
	{ "no-host-key-checks", 0, "Trust any host key", OPTION(no_host_key_checks) },
	{ "proxy", 0, "Go through the controller", .unbuilt = true },
	{ "container", 0, "For Kubernetes", .kind = SLOT_TEXT, .unbuilt = true },
	{ 0 },
};

const struct command cmd_ssh = {
	.name = "ssh",
	.usage = "[<user>@]<target> [<ssh options>] [<command>]",
	.summary = "Log in to a machine, or run a command there.",
	.help = "The target is a unit, APPLICATION/leader, a machine or an address. All that\n"
		"follows it goes to OpenSSH unchanged. The user is ubuntu, and the host must\n"
		"have a key that its agent reported. The exit status is the command's.\n"
		"\n"
		"A local machine is entered directly, with no sshd.\n"
		"\n"
		"Examples:\n"
		"    geas ssh web/0\n"
		"    geas ssh 3 -i ~/.ssh/ops sudo tail /var/log/juju/machine-3.log\n",
	.max_args = ANY_NUMBER,
	.flags_end_after = 1,
	.shared = WITH_MODEL,
	OPTIONS(struct ssh_options, ssh_flags),
	.run = ssh,
};

const struct command cmd_scp = {
	.name = "scp",
	.usage = "[-- <scp options>] <source> [...] <destination>",
	.summary = "Copy files to or from machines.",
	.help = "A remote file is [USER@]TARGET:PATH, with a target as for `geas ssh`.\n"
		"\n"
		"Examples:\n"
		"    geas scp web/0:/var/log/juju/unit-web-0.log .\n"
		"    geas scp -- -r -p site/ 3:/tmp/\n",
	.min_args = 2,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	OPTIONS(struct ssh_options, scp_flags),
	.run = scp,
};
