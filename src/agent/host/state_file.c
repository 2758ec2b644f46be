#include "agent/host/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/host/layout.h"
#include "base/digest.h"
#include "base/file.h"

#define UNIT_JOURNAL UNIT_STATE_DIR "/unit.journal"
#define FILE_LIMIT (256 * MIB)
/* Of the file's size. Writing that whole again then costs little for each amendment. */
#define JOURNAL_MULTIPLE 4

static json_t *amended(json_t *state, json_t *amendment)
{
	json_t *relations = json_child_object(state, "relations");

	JSON_EACH_KEY (id, relation, json_object_get(amendment, "relations")) {
		if (json_is_null(relation))
			json_object_del(relations, id);
		else
			json_object_set(relations, id, relation);
	}
	json_object_set(amendment, "relations", relations);
	return amendment;
}

bool state_file_load(UNUSED void *unused, struct arena *a, const char *unit, json_t **state,
		     struct err *e)
{
	*state = NULL;
	if (!unit_file_load(a, unit, UNIT_STATE, state, e))
		return false;

	const char *path = unit_path(a, unit, UNIT_JOURNAL);
	const char *text = *state ? file_read(a, path, FILE_LIMIT, NULL, e) : NULL;
	if (!text)
		return !*state || e->code == ERR_NOT_FOUND;

	const char *digest = sha256_file(a, unit_path(a, unit, UNIT_STATE), e);
	if (!digest)
		return false;

	/* A journal for another file was left by a crash, just after that was replaced. */
	const char *line = str_after(text, arena_printf(a, "%s\n", digest));
	for (const char *end; line && (end = strchr(line, '\n')); line = end + 1) {
		json_t *amendment = json_parse(a, line, (size_t)(end - line), e);

		/* Only the last can have been cut short, and nothing was done on its word. */
		if (!amendment)
			return !strchr(end + 1, '\n') || err_wrap(e, "%s", path);
		*state = amended(*state, amendment);
	}
	return true;
}

bool state_file_save(UNUSED void *unused, const char *unit, const json_t *state, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *journal = unit_path(&a, unit, UNIT_JOURNAL);

	return unit_file_save(unit, UNIT_STATE, state, e) &&
	       (!file_exists(journal) ||
		(tree_remove(journal, e) && dir_sync(path_parent(&a, journal), e)));
}

bool state_file_amend(UNUSED void *unused, const char *unit, const json_t *amendment)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = unit_path(&a, unit, UNIT_JOURNAL);
	const char *line = arena_printf(&a, "%s\n", json_text(&a, amendment));
	SCOPED(fd_close) int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	struct stat journal, state;
	struct err e;

	if (fd >= 0)
		return fstat(fd, &journal) == 0 &&
		       stat(unit_path(&a, unit, UNIT_STATE), &state) == 0 &&
		       journal.st_size < JOURNAL_MULTIPLE * state.st_size &&
		       fd_write_all(fd, line, strlen(line)) && fdatasync(fd) == 0;
	if (errno != ENOENT)
		return false;

	const char *digest = sha256_file(&a, unit_path(&a, unit, UNIT_STATE), &e);
	const char *text = arena_printf(&a, "%s\n%s", str_or(digest, ""), line);
	return digest && file_replace(path, text, strlen(text), 0600, SURVIVES_POWER_LOSS, &e);
}
