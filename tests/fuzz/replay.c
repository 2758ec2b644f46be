/* Usage: replay CORPUS. Runs every target on its stored inputs, with no fuzzer. */
#include <stdio.h>

#include "base/file.h"
#include "fuzz.h"

static bool replay(const struct fuzz_target *target, const char *corpus, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *directory = path_join(&a, corpus, target->name);
	struct strings names = { 0 };

	if (!dir_list(&a, directory, &names, e))
		return false;
	for (size_t i = 0; i < names.count; i++) {
		const char *path = path_join(&a, directory, names.items[i]);
		size_t length;
		const char *bytes = file_read(&a, path, MIB, &length, e);

		if (!bytes)
			return false;
		fprintf(stderr, "%s\n", path);
		fuzz_run(target, bytes, length);
	}
	return names.count > 0 || err_set(e, ERR_NOT_FOUND, "%s is empty", directory);
}

int main(int argc, char **argv)
{
	struct err e;

	for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
		if (!replay(target, argc > 1 ? argv[1] : "tests/fuzz/corpus", &e)) {
			fprintf(stderr, "%s\n", e.msg);
			return 1;
		}
	}
	return 0;
}
