#include "spec/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

#define PREVIOUS ".previous"
#define ATTEMPT ".attempt"
#define FAILED ".failed"
#define RECORD_LIMIT (64 * KIB)

/* A record has these lines. */
enum {
	LINE_ATTEMPT,
	LINE_FROM,
	LINE_TO,
	LINE_PATIENCE,
	LINE_FAILURE,
};

char *trial_path(struct arena *a, const char *binary, const char *suffix)
{
	return arena_printf(a, "%s%s", binary, suffix);
}

static bool has(const char *binary, const char *suffix)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return file_exists(trial_path(&a, binary, suffix));
}

static bool discard(const char *binary, const char *suffix, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = trial_path(&a, binary, suffix);
	return unlink(path) == 0 || errno == ENOENT || err_errno(e, "cannot remove %s", path);
}

static bool move(const char *binary, const char *from, const char *to, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *source = trial_path(&a, binary, from);
	if (rename(source, trial_path(&a, binary, to)) != 0)
		return err_errno(e, "cannot rename %s", source);
	return dir_sync(path_parent(&a, binary), e);
}

bool trial_announce(const char *binary, const struct trial *trial, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *text = arena_printf(&a, "%" PRId64 "\n%s\n%s\n%" PRId64 "\n", trial->attempt,
					trial->from, trial->to, trial->patience);
	return discard(binary, TRIAL_NEXT, e) && discard(binary, FAILED, e) &&
	       file_replace(trial_path(&a, binary, ATTEMPT), text, strlen(text), 0600,
			    SURVIVES_POWER_LOSS, e);
}

bool trial_begin(const char *binary, struct err *e)
{
	return move(binary, TRIAL_STAGED, TRIAL_NEXT, e);
}

bool trial_is_on(const char *binary)
{
	return has(binary, TRIAL_NEXT) && has(binary, ATTEMPT);
}

static struct trial read_record(struct arena *a, const char *binary, const char *suffix)
{
	struct err absent;
	const char *text = file_read(a, trial_path(a, binary, suffix), RECORD_LIMIT, NULL, &absent);
	struct strings lines = strings_split(a, str_or(text, ""), "\n");
	struct trial trial = { 0 };

	if (lines.count < LINE_FAILURE || !str_to_int(lines.items[LINE_ATTEMPT], &trial.attempt) ||
	    !str_to_int(lines.items[LINE_PATIENCE], &trial.patience))
		return (struct trial){ 0 };
	trial.from = lines.items[LINE_FROM];
	trial.to = lines.items[LINE_TO];
	trial.failure = lines.count > LINE_FAILURE ? lines.items[LINE_FAILURE] : NULL;
	return trial;
}

struct trial trial_current(struct arena *a, const char *binary)
{
	return read_record(a, binary, ATTEMPT);
}

struct trial trial_failed(struct arena *a, const char *binary)
{
	struct trial trial = read_record(a, binary, FAILED);
	if (trial.attempt && !trial.failure)
		trial.failure = "the reason could not be recorded";
	return trial;
}

bool trial_pass(const char *binary, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *previous = trial_path(&a, binary, PREVIOUS);
	if (!discard(binary, PREVIOUS, e))
		return false;
	if (link(binary, previous) != 0)
		return err_errno(e, "cannot make %s", previous);
	return move(binary, TRIAL_NEXT, "", e);
}

bool trial_fail(const char *binary, const char *reason, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!move(binary, ATTEMPT, FAILED, e))
		return false;
	SCOPED(fd_close)
	int fd = open(trial_path(&a, binary, FAILED), O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd >= 0)
		dprintf(fd, "%s\n", reason);
	return true;
}

bool trial_needs_undoing(const char *binary)
{
	return has(binary, TRIAL_NEXT) && !has(binary, ATTEMPT);
}

bool trial_undone(const char *binary, struct err *e)
{
	return discard(binary, TRIAL_NEXT, e);
}

bool trial_revoke(const char *binary, const char *reason, struct err *e)
{
	return move(binary, PREVIOUS, "", e) && trial_fail(binary, reason, e);
}
