/* Unpacking one charm over another. */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

#include "agent/host/charm_dir.h"
#include "base/file.h"
#include "spec/charm_archive.h"

#include <cmocka.h>

struct fixture {
	struct arena arena;
	const char *root, *charm;
	struct strings paths;
};

static int set_up(void **state)
{
	struct fixture *f = xalloc(sizeof *f);
	f->root = mkdtemp(arena_strdup(&f->arena, "/tmp/geas-charm-dir-XXXXXX"));
	assert_non_null(f->root);
	f->charm = path_join(&f->arena, f->root, "charm");
	*state = f;
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *f = *state;
	struct err e;
	assert_true(tree_remove(f->root, &e));
	arena_free(&f->arena);
	free(f);
	return 0;
}

/* Each word is a file, which holds the text, or LINK>TARGET. */
static void write_tree(struct fixture *f, const char *directory, const char *words,
		       const char *text)
{
	struct arena *a = &f->arena;
	struct err e;
	struct strings entries = strings_split(a, words, " ");
	for (size_t i = 0; i < entries.count; i++) {
		const char *path = path_join(a, directory, entries.items[i]);
		const char *target = NULL;
		str_cut(a, path, '>', &path, &target);
		assert_true(dir_make(path_parent(a, path), 0755, &e));
		if (target)
			assert_int_equal(symlink(target, path), 0);
		else
			assert_true(
				file_replace(path, text, strlen(text), 0644, SURVIVES_CRASH, &e));
	}
}

static void install(struct fixture *f, const char *version, const char *words)
{
	struct err e;
	const char *source = path_join(&f->arena, f->root, version);
	const char *archive = arena_printf(&f->arena, "%s.charm", source);
	write_tree(f, source, words, version);
	if (!charm_pack(source, archive, &e) ||
	    !charm_dir_update(&f->arena, f->charm, archive, &f->paths, &e))
		fail_msg("%s", e.msg);
}

static const char *content(struct fixture *f, const char *name)
{
	struct err e;
	const char *path = path_join(&f->arena, f->charm, name);
	if (dir_exists(path))
		return "a directory";
	return str_or(file_read(&f->arena, path, KIB, NULL, &e), "nothing");
}

static void only_what_the_old_archive_brought_is_deleted(void **state)
{
	struct fixture *f = *state;
	install(f, "old", "metadata.yaml dropped gone/deep/file shared/dropped");
	write_tree(f, f->charm, ".unit-state.db shared/own", "the charm's");
	install(f, "new", "metadata.yaml added");

	assert_string_equal(content(f, "metadata.yaml"), "new");
	assert_string_equal(content(f, "added"), "new");
	assert_string_equal(content(f, "dropped"), "nothing");
	assert_string_equal(content(f, "gone"), "nothing");
	assert_string_equal(content(f, "shared/dropped"), "nothing");
	assert_string_equal(content(f, "shared/own"), "the charm's");
	assert_string_equal(content(f, ".unit-state.db"), "the charm's");
}

static void a_path_may_change_its_kind(void **state)
{
	struct fixture *f = *state;
	install(f, "old", "metadata.yaml lib/code was-file was-directory/file");
	install(f, "new", "metadata.yaml vendor/code lib>vendor was-file/file was-directory");

	assert_string_equal(content(f, "lib/code"), "new");
	assert_string_equal(content(f, "was-file/file"), "new");
	assert_string_equal(content(f, "was-directory"), "new");
}

static void deletion_follows_no_link_that_the_charm_made(void **state)
{
	struct fixture *f = *state;
	struct err e;
	install(f, "old", "metadata.yaml data/file");
	assert_true(tree_remove(path_join(&f->arena, f->charm, "data"), &e));
	write_tree(f, f->root, "outside/file charm/data>../outside", "the user's");
	install(f, "new", "metadata.yaml");

	assert_string_equal(content(f, "../outside/file"), "the user's");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(only_what_the_old_archive_brought_is_deleted,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_path_may_change_its_kind, set_up, tear_down),
		cmocka_unit_test_setup_teardown(deletion_follows_no_link_that_the_charm_made,
						set_up, tear_down),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
