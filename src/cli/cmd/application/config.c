/* config: an application's settings. */
#include <math.h>

#include "base/suggest.h"
#include "cli/client/session.h"
#include "cli/cmd/application/config_changes.h"
#include "cli/cmd/application/rolling.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "spec/names.h"
#include "spec/settings/arguments.h"
#include "spec/settings/setting.h"

struct config_options {
	struct strings files, reset;
	struct rolling_options rolling;
};

static void print_all(struct invocation *in, const json_t *current)
{
	json_t *listing = json_keep(in->arena, json_object());

	json_put_text(listing, "application", json_get_text(current, "application"));
	json_set_unless_empty(listing, "application-config",
			      json_object_get(current, "application-config"));
	json_put_text(listing, "charm", json_get_text(current, "charm"));
	json_object_update(json_child_object(listing, "settings"),
			   json_object_get(current, "config"));
	output_value(in, listing);
}

/* As scripts written for Juju expect it: bare, and with a whole float as 64, not 64.0. */
static const char *value_text(struct arena *a, const json_t *value)
{
	double real = json_real_value(value);

	if (json_is_real(value) && real == trunc(real) && fabs(real) < 1e21)
		return arena_printf(a, "%.0f", real);
	return setting_text(a, value);
}

static bool print_one(struct invocation *in, const json_t *current, const char *key, struct err *e)
{
	json_t *settings = json_keep(in->arena, json_object());

	json_object_update(settings, json_object_get(current, "application-config"));
	json_object_update(settings, json_object_get(current, "config"));

	const json_t *setting = json_object_get(settings, key);

	if (!setting)
		return err_set(
			e, ERR_NOT_FOUND,
			"key \"%s\" not found in \"%s\" application config or charm settings.%s",
			key, in->args.items[0],
			suggest_hint(in->arena, key, json_sorted_keys(in->arena, settings)));

	const char *text = value_text(in->arena, json_object_get(setting, "value"));

	output_exact(in, text, strlen(text));
	output_exact(in, "\n", 1);
	return true;
}

/* One call, so the charm sees one config-changed, and a bad value changes nothing. */
static bool change(struct session *s, const json_t *current, const struct config_changes *changes,
		   struct err *e)
{
	struct arena *a = s->in->arena;
	json_t *item = json_keep(a, json_pack("{s:s}", "application", s->in->args.items[0]));
	const struct config_options *options = s->in->options;

	if (!rolling_put(&options->rolling, item, e) ||
	    !config_changes_put(a, changes, json_object_get(current, "config"), item, e))
		return false;

	json_t *result = session_call_one(s, "Application.SetConfigs",
					  json_pack("{s:[O]}", "Args", item), e);
	return result && rolling_follow(s, &options->rolling, s->in->args.items[0], result, e);
}

static bool config(struct invocation *in, struct err *e)
{
	const struct config_options *options = in->options;
	struct config_changes changes = { options->files, settings_keys(in->arena, options->reset),
					  .context = "parsing settings for application" };
	struct strings keys = { 0 };

	if (in->args.count == 0 || strchr(in->args.items[0], '='))
		return err_set(e, ERR_USAGE, "no application name specified");
	if (!application_name_valid(in->args.items[0]))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a valid application name",
			       in->args.items[0]);
	for (size_t i = 1; i < in->args.count; i++) {
		const char *word = in->args.items[i];

		strings_add(in->arena, strchr(word, '=') ? &changes.pairs : &keys, word);
	}

	bool changing = changes.files.count || options->reset.count || changes.pairs.count;

	if (keys.count > 0 && changes.pairs.count)
		return err_set(
			e, ERR_USAGE,
			"cannot get value and set key=value pairs simultaneously; \"%s\" has no =",
			keys.items[0]);
	if (keys.count > 0 && changing)
		return err_set(e, ERR_USAGE, "cannot use --%s flag and get value simultaneously",
			       changes.files.count ? "file" : "reset");
	if (keys.count > 1)
		return err_set(e, ERR_USAGE, "cannot specify multiple keys to get");

	struct session *s = session_open_model(in, e);
	json_t *params = json_pack("{s:s}", "application", in->args.items[0]);
	json_t *current =
		(changing ? session_call_plain : session_call)(s, "Application.Get", params, e);

	if (!current)
		return false;
	if (changing)
		return change(s, current, &changes, e);
	if (keys.count > 0)
		return print_one(in, current, keys.items[0], e);
	print_all(in, current);
	return true;
}

static const struct flag config_flags[] = {
	{ "file", 0, "Set values from a YAML file; - is stdin", AT(struct config_options, files) },
	{ "reset", 0, "Keys to return to their defaults: a,b", AT(struct config_options, reset) },
	{ "branch", .unbuilt = true },
	ROLLING_FLAGS(struct config_options),
	{ 0 },
};

const struct command cmd_config = {
	.name = "config",
	.usage = "<application> [<key> | <key>=<value> ...]",
	.summary = "Show, set or reset an application's settings.",
	.help = "With no key it lists every setting, and with one it prints that value alone.\n"
		"key=@FILE takes the value from a file. An empty value stays empty until it\n"
		"is reset.\n"
		"\n"
		"A file for --file holds the settings under the application's name, or is\n"
		"this command's own listing. Pairs and --reset outrank it. All changes are\n"
		"made together, or none is.\n"
		"\n"
		"Examples:\n"
		"    geas config web port\n"
		"    geas config web port=8080 page=@index.html --reset greeting\n"
		"    geas config web --file production.yaml\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.formats = "yaml json",
	.yaml = { YAML_SORTED },
	OPTIONS(struct config_options, config_flags),
	.run = config,
};
