#include "spec/settings/user_data.h"

#include "base/yaml.h"

static const struct {
	const char *key, *advice;
} refused[] = {
	{ "users", "Geas makes the user ubuntu" },
	{ "runcmd", "use preruncmd or postruncmd" },
	{ "bootcmd", "use preruncmd" },
};

/* A command is a line for the shell, or a list of words. */
static bool read_commands(struct arena *a, const struct yaml_node *list, json_t *commands,
			  struct err *e)
{
	if (!yaml_expect_sequence(list, e))
		return false;
	YAML_EACH (command, list) {
		struct strings words = { 0 };

		if (command->text)
			json_push(commands, json_from_text(command->text));
		else if (yaml_to_strings(a, command, &words, e))
			json_push(commands, json_from_strings(words));
		else
			return false;
	}
	return true;
}

static bool read_packages(struct arena *a, const struct yaml_node *list, struct strings *packages,
			  struct err *e)
{
	if (!yaml_expect_sequence(list, e))
		return false;
	YAML_EACH (package, list) {
		struct strings words = { 0 };

		if (package->text)
			strings_add(a, &words, package->text);
		else if (!yaml_to_strings(a, package, &words, e) || words.count > 2)
			return yaml_fail(package, e, "a package is a name, or [name, version]");
		if (words.count)
			strings_add(a, packages, strings_join(a, words, "="));
	}
	return true;
}

bool user_data_parse(struct arena *a, const char *text, struct user_data *data, struct err *e)
{
	const struct yaml_node *root =
		yaml_read(a, (struct yaml_input){ "line", text, strlen(text) }, e);

	*data = (struct user_data){
		.before = json_keep(a, json_array()),
		.after = json_keep(a, json_array()),
		.others = json_keep(a, json_object()),
	};
	if (!root || !yaml_expect_mapping(root, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(refused); i++)
		if (yaml_get(root, refused[i].key))
			return err_set(e, ERR_NOT_VALID, "%s not allowed; %s", refused[i].key,
				       refused[i].advice);
	json_object_update(data->others, root->value);
	json_object_del(data->others, "preruncmd");
	json_object_del(data->others, "postruncmd");
	json_object_del(data->others, "packages");
	return yaml_expect_sequence(yaml_get(root, "write_files"), e) &&
	       read_commands(a, yaml_get(root, "preruncmd"), data->before, e) &&
	       read_commands(a, yaml_get(root, "postruncmd"), data->after, e) &&
	       read_packages(a, yaml_get(root, "packages"), &data->packages, e);
}
