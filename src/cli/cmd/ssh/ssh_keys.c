/* add-ssh-key, remove-ssh-key, ssh-keys and import-ssh-key. */
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "spec/ssh_key.h"

static json_t *change_keys(struct invocation *in, const char *method, struct strings keys,
			   bool all_or_nothing, struct err *e)
{
	struct session *s = session_open_model(in, e);
	if (!s)
		return NULL;

	json_t *params = json_pack("{s:s, s:o, s:b}", "user", s->target.user, "ssh-keys",
				   json_from_strings(keys), "all-or-nothing", all_or_nothing);
	return session_call_bulk(s, method, params, keys.count, e);
}

/* A key that is there already keeps no other out, so that a script can be run again. */
static bool send_keys(struct invocation *in, struct strings keys, struct err *e)
{
	struct ssh_key key;

	STRINGS_EACH (text, keys)
		if (!ssh_key_parse(in->arena, text, &key, e))
			return err_wrap(e, "cannot add key \"%.200s\"", text);

	json_t *results = change_keys(in, "KeyManager.AddKeys", keys, false, e);
	JSON_EACH (result, results)
		if (!rpc_item_ok(result, e))
			output_error(in, "cannot add key \"%.200s\": %s", keys.items[result_index],
				     e->msg);
	return results != NULL;
}

static bool add_keys(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const char *text = strings_join(a, in->args, "\n");
	struct strings keys = { 0 };

	if (strstr(text, "PRIVATE KEY-----"))
		return err_set(
			e, ERR_NOT_VALID,
			"that is a private key, and it was not sent; give the .pub file's text");
	STRINGS_EACH (given, strings_split(a, text, "\r\n")) {
		const char *line = str_trim(a, str_skip_bom(given));

		if (line[0] && line[0] != '#')
			strings_add(a, &keys, line);
	}
	return keys.count ? send_keys(in, keys, e) : err_set(e, ERR_USAGE, "no ssh key specified");
}

static bool remove_keys(struct invocation *in, struct err *e)
{
	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no ssh key id specified");

	json_t *results = change_keys(in, "KeyManager.DeleteKeys", in->args, true, e);
	JSON_EACH (result, results)
		if (!rpc_item_ok(result, e))
			return err_wrap(e, "cannot remove key id \"%s\"",
					in->args.items[result_index]);
	return results != NULL;
}

struct list_options {
	bool full;
};

static bool list_keys(struct invocation *in, struct err *e)
{
	const struct list_options *options = in->options;
	struct session *s = session_open_model(in, e);
	if (!s)
		return false;

	json_t *params = json_pack("{s:o, s:b}", "entities", params_entity(s->target.user), "mode",
				   options->full);
	const json_t *listed = session_call_one(s, "KeyManager.ListKeys", params, e);
	const json_t *keys = json_object_get(listed, "result");
	if (!listed)
		return false;
	if (json_array_size(keys) == 0)
		output_info(in, "No keys to display.");
	else
		output_printf(in, "Keys used in model: %s\n", s->target.model);
	JSON_EACH (key, keys)
		output_printf(in, "%s\n", json_string_value(key));
	return true;
}

static bool import_keys(UNUSED struct invocation *in, struct err *e)
{
	return err_set(e, ERR_NOT_SUPPORTED,
		       "import-ssh-key is not supported; fetch the keys yourself, as in\n"
		       "    geas add-ssh-key \"$(curl -fsS https://github.com/USER.keys)\"");
}

static const struct flag list_flags[] = {
	{ "full", 0, "Show whole keys", AT(struct list_options, full) },
	{ 0 },
};

const struct command cmd_add_ssh_key = {
	.name = "add-ssh-key",
	.usage = "<key> [...]",
	.summary = "Let SSH keys log in to the model's machines.",
	.help = "Each argument holds one or more lines of authorized_keys. They reach the user\n"
		"ubuntu on every machine, present and future. One bad key adds none.\n"
		"\n"
		"Examples:\n"
		"    geas add-ssh-key \"$(cat ~/.ssh/id_ed25519.pub)\"\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = add_keys,
};

const struct command cmd_remove_ssh_key = {
	.name = "remove-ssh-key",
	.usage = "<fingerprint or comment> [...]",
	.summary = "Remove SSH keys from the model and its machines.",
	.help = "A comment removes every key that has it.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = remove_keys,
};

const struct command cmd_ssh_keys = {
	.name = "ssh-keys",
	.aliases = "list-ssh-keys",
	.summary = "List the model's SSH keys.",
	.help = "The client's own key is not listed; `geas model-config authorized-keys` has all.\n",
	.shared = WITH_MODEL,
	OPTIONS(struct list_options, list_flags),
	.run = list_keys,
};

const struct command cmd_import_ssh_key = {
	.name = "import-ssh-key",
	.usage = "<identity> [...]",
	.summary = "Not supported: use add-ssh-key.",
	.help = "Geas does not fetch keys from GitHub or Launchpad.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.run = import_keys,
};
