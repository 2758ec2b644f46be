/* Holds docs/settings.md to the tables of settings. */
#include "base/file.h"
#include "cloud/install.h"
#include "expect.h"
#include "spec/settings/controller_keys.h"
#include "spec/settings/model_keys.h"
#include "spec/settings/user_data.h"

static const char *const type_names[] = {
	[SETTING_TEXT] = "text",         [SETTING_BOOL] = "bool", [SETTING_INT] = "integer",
	[SETTING_DURATION] = "duration", [SETTING_SIZE] = "size", [SETTING_LIST] = "list",
	[SETTING_PAIRS] = "pairs",
};

static const char *page;

static struct strings rows_under(const char *heading)
{
	struct strings rows = { 0 };

	assert_non_null(strstr(page, heading));

	struct strings lines = strings_split(a, strstr(page, heading), "\n");
	for (size_t i = 1; i < lines.count && lines.items[i][0] != '#'; i++)
		if (str_after(lines.items[i], "| `"))
			strings_add(a, &rows, lines.items[i]);
	return rows;
}

static const char *cell(const char *text)
{
	return str_empty(text) ? " " : arena_printf(a, " `%s` ", text);
}

static void expect_listed(const char *heading, const struct setting *table, bool unbuilt)
{
	struct strings rows = rows_under(heading);
	size_t count = 0;

	for (const struct setting *key = table; key->name; key++) {
		if (key->unbuilt != unbuilt)
			continue;

		const char *start = arena_printf(
			a, "| `%s` %s| %s |%s|%s", key->name, key->fixed ? "† " : "",
			type_names[key->type], cell(key->fallback), unbuilt ? cell(key->also) : "");
		assert_in_range(count, 0, rows.count - 1);
		assert_string_equal(arena_strndup(a, rows.items[count++], strlen(start)), start);
	}
	assert_int_equal(rows.count, count);
}

TEST(the_page_lists_every_setting_as_it_is)
{
	expect_listed("### Model settings that work", model_keys, false);
	expect_listed("### Model settings that are not built", model_keys, true);
	expect_listed("### Controller settings that work", controller_keys, false);
	expect_listed("### Controller settings that are not built", controller_keys, true);
}

static void expect_sound_defaults(const struct setting *table)
{
	for (const struct setting *key = table; key->name; key++) {
		const json_t *value = json_keep(a, setting_default(key));

		assert_int_equal(value != NULL, key->fallback != NULL);
		if (!value)
			continue;
		assert_non_null(json_keep(a, setting_coerce(a, key, value, e)));
		assert_true(setting_check_built(a, key, value, e));
	}
}

TEST(every_default_is_valid_and_draws_no_warning)
{
	expect_sound_defaults(model_keys);
	expect_sound_defaults(controller_keys);
}

static const char *calls_for(const char *config)
{
	struct instance_request request = { .is_controller = true, .model_config = json(config) };

	return strstr(install_script(a, &request, false, e), "\nmake_user '");
}

TEST(a_new_machine_takes_only_the_steps_that_its_model_asks_for)
{
	assert_null(strstr(calls_for("{}"), "attempt"));
	assert_non_null(strstr(calls_for("{'enable-os-refresh-update':true}"), "refresh_lists"));
	assert_null(strstr(calls_for("{'enable-os-refresh-update':true}"), "upgrade_packages"));
	assert_non_null(strstr(calls_for("{'enable-os-upgrade':'true'}"), "upgrade_packages"));
	assert_null(strstr(calls_for("{'enable-os-upgrade':true,"
				     "'cloudinit-userdata':'package_upgrade: false'}"),
			   "attempt"));
	assert_non_null(strstr(calls_for("{'cloudinit-userdata':'packages: [a, [b, 1.10]]'}"),
			       "install_packages 'a' 'b=1.10'\n"));
}

TEST(a_package_is_a_name_or_a_pair)
{
	struct user_data data;

	STRINGS_EACH (text, STRINGS_OF("packages: [[a, b, c]]", "packages: [{snap: [a]}]")) {
		assert_false(user_data_parse(a, text, &data, e));
		assert_non_null(strstr(e->msg, "a package is a name, or [name, version]"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_page_lists_every_setting_as_it_is),
		CASE(every_default_is_valid_and_draws_no_warning),
		CASE(a_new_machine_takes_only_the_steps_that_its_model_asks_for),
		CASE(a_package_is_a_name_or_a_pair),
	};
	SCOPED(arena_free) struct arena arena = { 0 };
	const char *path =
		path_join(&arena, path_parent(&arena, __FILE__), "../../docs/settings.md");

	/* Each test runs in a directory of its own. */
	page = str_or(file_read(&arena, path, MIB, NULL, &(struct err){ 0 }), "");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
