/* What a removal takes and keeps. That it then finishes is for the end-to-end tests. */
#include "model_rig.h"

/* The entities after each "will VERB" of a removal's list, sorted. Relations are left out. */
static const char *listed(const char *text, const char *verb)
{
	struct strings lines = strings_split(a, text, "\n"), found = { 0 };

	for (size_t i = 0; i < lines.count; i++) {
		const char *item = strstr(lines.items[i], arena_printf(a, "will %s ", verb));
		struct strings words = strings_split(a, str_or(item, ""), " :");

		if (item && !str_eq(words.items[2], "relation"))
			strings_add(a, &found,
				    arena_printf(a, "%s %s", words.items[2], words.items[3]));
	}
	strings_sort_natural(found);
	return strings_join(a, found, ", ");
}

struct step {
	const char *line;
	const char *removes, *keeps; /* NULL if the command is no removal */
};

/* Each removal's dry run must list what the removal then does, and change nothing. */
static void play(const struct step *steps, size_t count)
{
	for (const struct step *step = steps; step < steps + count; step++) {
		if (!step->removes) {
			geas(step->line);
			continue;
		}

		const char *before = rig_model();
		const char *preview = geas(arena_printf(a, "%s --dry-run", step->line)).out;

		assert_string_equal(rig_model(), before);

		const char *done = geas(arena_printf(a, "%s --no-prompt", step->line)).out;
		/* A relation that goes alone is removed without a word. */
		assert_string_equal(done, *step->removes ? preview : "");
		assert_string_equal(listed(preview, "remove"), step->removes);
		assert_string_equal(listed(preview, "keep"), step->keeps);
	}
}

TEST(a_machine_goes_with_its_last_unit_unless_it_is_kept)
{
	static const struct step steps[] = {
		{ "deploy ./probe a -n 2" },
		{ "deploy ./probe b -n 3 --to 1" },
		{ "remove-application a", "application a, machine 0, unit a/0, unit a/1",
		  "machine 1" },
		{ "remove-unit b/1 --keep-machine", "unit b/1", "machine 2" },
		{ "remove-unit b/0", "machine 1, unit b/0", "" },
		{ "remove-application b --keep-machine", "application b, unit b/2", "machine 3" },
	};
	play(steps, COUNT_OF(steps));
}

TEST(a_host_goes_with_its_unit_only_if_its_container_went_first)
{
	static const struct step steps[] = {
		{ "deploy ./probe -n 2" },
		{ "add-machine lxd:0" },
		{ "add-machine lxd:1" },
		{ "remove-machine 0/lxd/0", "machine 0/lxd/0", "" },
		{ "remove-unit probe/0", "machine 0, unit probe/0", "" },
		{ "remove-unit probe/1", "unit probe/1", "machine 1" },
		{ "remove-machine 1/lxd/0", "machine 1/lxd/0", "" },
	};
	play(steps, COUNT_OF(steps));
}

TEST(units_removed_together_take_the_machine_that_they_share)
{
	static const struct step steps[] = {
		{ "deploy ./probe" },
		{ "add-unit probe --to 0" },
		{ "remove-unit probe/0 probe/1", "machine 0, unit probe/0, unit probe/1", "" },
	};
	play(steps, COUNT_OF(steps));
}

TEST(a_subordinate_goes_with_its_principal_or_its_last_relation)
{
	static const struct step steps[] = {
		{ "deploy ./probe -n 2" },
		{ "deploy ./probe-sub" },
		{ "integrate probe probe-sub:host" },
		{ "integrate probe:out probe-sub:in" },
		{ "remove-unit probe/0", "machine 0, unit probe-sub/0, unit probe/0", "" },
		{ "remove-relation probe probe-sub:host", "", "" },
		{ "remove-relation probe probe-sub:in", "unit probe-sub/1", "" },
	};
	play(steps, COUNT_OF(steps));
	assert_string_equal(placements(), "probe/1=1");
}

TEST(a_forced_removal_does_not_promise_to_keep_an_instance_that_is_not_made)
{
	geas("add-machine");
	expect_part(geas("remove-machine 0 --keep-instance --dry-run").out, "keeps running");
	expect_part(geas("remove-machine 0 --keep-instance --force --no-prompt").out,
		    "only if the cloud makes it");
}

TEST(a_controllers_machine_and_model_are_never_removed)
{
	expect_refusal("remove-machine -m controller 0 --force --no-prompt", "controller");
	expect_refusal("destroy-model controller -y", "destroy-controller");
}

TEST(blocks_judge_what_a_command_would_do)
{
	/* Each block stops the commands from its own row on. */
	static const struct {
		const char *block, *line;
	} rows[] = {
		{ "all", "config probe text=changed" },
		{ "remove-object", "remove-application probe --no-prompt --force" },
		{ "destroy-model", "destroy-model default --no-prompt --force" },
	};
	struct rpc_client *api = rig_log_in(NULL, "admin", RIG_PASSWORD);
	const char *model = arena_printf(a, "{'models':[{'model-tag':'model-%s'}]}",
					 json_get_text(rig.models, "default"));

	geas("deploy ./probe");
	EACH_ROW (row, rows) {
		const char *cause = arena_printf(
			a,
			"ask Ana (operation is blocked); to allow it, run \"geas enable-command %s",
			row->block);

		geas(arena_printf(a, "disable-command %s ask Ana", row->block));
		expect_json(
			geas_json("disabled-commands"),
			arena_printf(a, "[{'command-set':'%s','message':'ask Ana'}]", row->block));
		for (typeof(row) stopped = row; stopped < rows + COUNT_OF(rows); stopped++)
			expect_refusal(stopped->line, cause);
		expect_refused(rig_call(api, "ModelManager.DestroyModels", model), "ask Ana");
		assert_int_equal(e->code, ERR_BLOCKED);
		if (row > rows)
			geas(row[-1].line);
		expect_part(geas("disabled-commands --all").out, "default");
		geas(arena_printf(a, "enable-command %s", row->block));
	}
	expect_json(geas_json("disabled-commands"), "[]");
	rpc_client_close(api);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_CASE(a_machine_goes_with_its_last_unit_unless_it_is_kept),
		RIG_CASE(a_host_goes_with_its_unit_only_if_its_container_went_first),
		RIG_CASE(units_removed_together_take_the_machine_that_they_share),
		RIG_CASE(a_subordinate_goes_with_its_principal_or_its_last_relation),
		RIG_CASE(a_forced_removal_does_not_promise_to_keep_an_instance_that_is_not_made),
		RIG_CASE(a_controllers_machine_and_model_are_never_removed),
		RIG_CASE(blocks_judge_what_a_command_would_do),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
