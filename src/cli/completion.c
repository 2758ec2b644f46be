/* completion. The shells only ask; the answers come from the command tables and the model. */

#include <unistd.h>

#include "cli/catalog.h"
#include "cli/client/session.h"
#include "cli/client/target.h"
#include "cli/cmd/offer/source.h"
#include "cli/cmd/status/view.h"
#include "cli/command_list.h"
#include "hooktool/help.h"
#include "jujudata/clouds.h"
#include "spec/settings/controller_keys.h"
#include "spec/settings/model_keys.h"

/* A prompt must not hang on a controller that is down. */
#define PATIENCE_SECONDS 2

static const char *const shells[] = { "bash", "zsh", "fish" };

static const char *const scripts[] = {
	"_geas() {\n"
	"    local words word\n"
	"    read -ra words <<<\"${COMP_LINE:0:COMP_POINT}\"\n"
	"    [[ ${COMP_LINE:COMP_POINT-1:1} != ' ' ]] || words+=('')\n"
	"    mapfile -t COMPREPLY < <(geas completion --for -- \"${words[@]:1}\" 2>/dev/null)\n"
	"    # Bash replaces only what follows the last colon.\n"
	"    word=${words[-1]}\n"
	"    [[ $word != *:* ]] || COMPREPLY=(\"${COMPREPLY[@]#\"${word%:*}:\"}\")\n"
	"}\n"
	"complete -o default -F _geas geas\n",

	"#compdef geas\n"
	"_geas() {\n"
	"    local -a found\n"
	"    found=(${(f)\"$(geas completion --for -- \"${(@)words[2,CURRENT]}\" 2>/dev/null)\"})\n"
	"    (( $#found )) && compadd -a found || _files\n"
	"}\n"
	"[[ $funcstack[1] == _geas ]] && _geas || compdef _geas geas\n",

	"function __geas_complete\n"
	"    set -l words (commandline -opc)\n"
	"    set -l current (commandline -ct)\n"
	"    geas completion --for -- $words[2..-1] \"$current\" 2>/dev/null\n"
	"end\n"
	"complete -c geas -a '(__geas_complete)'\n",
};

struct completer {
	struct invocation *in;
	const char *typed; /* the word so far */
};

static void offer(const struct completer *c, const char *word)
{
	if (str_after(word, c->typed))
		output_printf(c->in, "%s\n", word);
}

static void offer_all(const struct completer *c, struct strings words)
{
	STRINGS_EACH (word, words)
		offer(c, word);
}

static void offer_keys(const struct completer *c, const json_t *object)
{
	offer_all(c, json_sorted_keys(c->in->arena, object));
}

static void offer_flags(const struct completer *c, const struct command *command)
{
	struct flag_sets sets = catalog_flags(c->in, command);

	for (size_t i = 0; i < sets.count; i++)
		for (const struct flag *flag = sets.items[i].flags; flag->name || flag->letter;
		     flag++)
			if (flag->name && flag->help && !flag->unbuilt)
				offer(c, arena_printf(c->in->arena, "--%s", flag->name));
}

static void offer_from_files(const struct completer *c, bool models)
{
	struct arena *a = c->in->arena;
	struct client_files files;
	struct err ignored;

	if (!client_files_read(a, &files, &ignored))
		return;

	struct strings controllers = client_controller_names(&files);
	if (!models)
		offer_all(c, controllers);
	for (size_t i = 0; models && i < controllers.count; i++) {
		const char *controller = controllers.items[i];
		const char *user =
			json_get_or(client_entry(&files, FILE_ACCOUNTS, controller), "user", "");

		JSON_EACH_KEY (full, model, client_models(&files, controller)) {
			const char *name = model_short_name(a, full, user);

			if (str_eq(controller, client_current_controller(&files)))
				offer(c, name);
			if (*c->typed)
				offer(c, arena_printf(a, "%s:%s", controller, name));
		}
	}
}

/* The parts of a usage that status can fill in. */
static const struct {
	const char *placeholders, *section;
} sections[] = {
	{ "<filter> <target> <app", "applications" },
	{ "<saas <application>[:<endpoint>]", "application-endpoints" },
	{ "<offer>", "offers" },
	{ "<filter> <target> <unit", "units" },
	{ "<filter> <target> <machine <to>", "machines" },
};

static void offer_from_model(const struct completer *c, const char *wanted)
{
	struct arena *a = c->in->arena;
	struct strings keys = { 0 };
	struct err ignored;

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		STRINGS_EACH (placeholder, strings_split(a, sections[i].placeholders, " "))
			if (strstr(wanted, placeholder))
				strings_add_once(a, &keys, sections[i].section);
	if (keys.count == 0)
		return;
	alarm(PATIENCE_SECONDS);

	struct session *s = session_open_model(c->in, &ignored);
	json_t *status = session_call(s, "Client.FullStatus", NULL, &ignored);
	if (!status)
		return;

	struct status_view view = status_view_make(a, status, s->target.controller, false);

	json_object_set(view.document, "units", status_view_units(a, &view));
	json_object_set(view.document, "machines", status_view_machines(a, &view));
	STRINGS_EACH (key, keys)
		offer_keys(c, json_object_get(view.document, key));
}

static void offer_urls(const struct completer *c)
{
	struct offer_url url = { 0 };
	struct err ignored;

	alarm(PATIENCE_SECONDS);

	json_t *found = session_call(source_open(c->in, &url, &ignored),
				     "ApplicationOffers.FindApplicationOffers",
				     json_pack("{s:[{}]}", "Filters"), &ignored);

	JSON_EACH (item, json_object_get(found, "results"))
		offer(c, json_get_or(item, "offer-url", ""));
}

/* `wanted` is a command's usage, or a flag written like one. */
static void offer_values(const struct completer *c, const char *wanted)
{
	if (strstr(wanted, "<command>"))
		offer_all(c, catalog_names(c->in->arena));
	if (strstr(wanted, "<model"))
		offer_from_files(c, true);
	if (strstr(wanted, "<controller"))
		offer_from_files(c, false);
	if (strstr(wanted, "<cloud"))
		offer_keys(c, client_clouds(c->in->arena, &(struct err){ 0 }));
	if (strstr(wanted, "<tool>"))
		offer_all(c, hooktool_names(c->in->arena));
	if (strstr(wanted, "<offer URL>"))
		offer_urls(c);
	offer_from_model(c, wanted);
}

/* The flag that the word is, if that takes the next word as its value. */
static const struct flag *flag_with_value(const struct completer *c, const struct command *command,
					  const char *word)
{
	struct flag_sets sets = catalog_flags(c->in, command);

	for (size_t i = 0; i < sets.count && word[0] == '-'; i++)
		for (const struct flag *flag = sets.items[i].flags; flag->name || flag->letter;
		     flag++)
			if ((flag->name && str_eq(flag->name, str_after(word, "--"))) ||
			    (word[1] && word[1] == flag->letter && !word[2]))
				return flag->kind == SLOT_BOOL || flag->implied ? NULL : flag;
	return NULL;
}

static void complete(struct invocation *in, struct strings words)
{
	struct completer c = { in, words.items[words.count - 1] };
	struct err unknown;
	const struct command *command = catalog_find(in->arena, words.items[0], &unknown);

	if (words.count == 1)
		offer_all(&c, catalog_names(in->arena));
	if (words.count == 1 || !command)
		return;
	for (size_t i = 1; i + 2 < words.count; i++)
		if (str_eq(words.items[i], "-m") || str_eq(words.items[i], "--model"))
			in->model = words.items[i + 1];

	const struct flag *flag = flag_with_value(&c, command, words.items[words.count - 2]);
	if (flag && str_eq(flag->name, "format"))
		offer_all(&c, strings_split(in->arena, str_or(command->formats, "text json"), " "));
	else if (flag)
		offer_values(&c, arena_printf(in->arena, "<%s>", str_or(flag->name, "")));
	else if (c.typed[0] == '-')
		offer_flags(&c, command);
	else if (str_eq(command->name, "controller-config"))
		offer_all(&c, setting_names(in->arena, controller_keys));
	else if (str_eq(command->name, "model-config") || str_eq(command->name, "model-defaults"))
		offer_all(&c, setting_names(in->arena, model_keys));
	else if (!str_after(str_or(command->usage, ""), "<charm>"))
		offer_values(&c, str_or(command->usage, ""));
}

struct completion_options {
	bool for_words;
};

static bool completion(struct invocation *in, struct err *e)
{
	const struct completion_options *options = in->options;
	int shell = str_index(shells, COUNT_OF(shells), in->args.items[0]);

	if (options->for_words)
		complete(in, in->args);
	else if (shell < 0 || in->args.count > 1)
		return err_set(e, ERR_USAGE, "expected one of bash, zsh and fish");
	else
		output_printf(in, "%s", scripts[shell]);
	return true;
}

static const struct flag completion_flags[] = {
	{ "for", 0, NULL, AT(struct completion_options, for_words) },
	{ 0 },
};

const struct command cmd_completion = {
	.name = "completion",
	.usage = "bash|zsh|fish",
	.summary = "Print a shell's completion script.",
	.help = "It completes commands and options, and the names of controllers, models,\n"
		"applications, offers, units and machines. The packages install it for you.\n"
		"\n"
		"Examples:\n"
		"    source <(geas completion bash)\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	OPTIONS(struct completion_options, completion_flags),
	.run = completion,
};
