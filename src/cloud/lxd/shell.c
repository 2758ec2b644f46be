/* The way into an instance: LXD writes files there, and runs commands. */

#include <fcntl.h>

#include "base/file.h"
#include "cloud/lxd/client.h"
#include "net/url.h"

#define SCRIPT_PATH "/root/.geas-script"
#define OUTPUT_TAIL 600

/* LXD turns the statuses 126 and 127 into errors with no output, so the status is the last line. */
#define RUN_SCRIPT                           \
	"trap 'rm -f " SCRIPT_PATH "' EXIT;" \
	" sh " SCRIPT_PATH " 2>&1 || { printf '\\n%d' $?; exit 1; }"

struct lxd_shell {
	struct remote_shell shell;
	const struct lxd *lxd;
	const char *instance; /* its path */
};

/* Without the content type, LXD reports success and writes an empty file. */
static bool push(struct arena *a, const struct lxd_shell *s, const char *path,
		 struct http_fetch fetch, struct err *e)
{
	fetch.method = "POST";
	fetch.url = arena_printf(a, "/1.0%s/files?path=%s", s->instance, url_escape(a, path));
	fetch.content_type = "application/octet-stream";
	STRINGS_EACH (prefix, STRINGS_OF("X-LXD", "X-Incus")) {
		http_headers_add(a, &fetch.headers, arena_printf(a, "%s-uid", prefix), "0");
		http_headers_add(a, &fetch.headers, arena_printf(a, "%s-gid", prefix), "0");
		http_headers_add(a, &fetch.headers, arena_printf(a, "%s-mode", prefix), "0600");
	}
	return lxd_fetch(a, s->lxd, fetch, NULL, e) || err_wrap(e, "writing %s", path);
}

static bool copy(struct remote_shell *shell, const char *from, const char *to, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int fd = open(from, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return err_errno(e, "cannot read %s", from);
	return push(&a, CONTAINER_OF(shell, struct lxd_shell, shell), to,
		    (struct http_fetch){ .body_fd = &fd }, e);
}

static bool explain_failure(struct arena *a, const struct lxd *lxd, const json_t *result,
			    struct err *e)
{
	const char *log = json_get_text(json_object_get(result, "output"), "1");
	struct http_reply reply = { .body = "" };

	if (log && !lxd_send(a, lxd, (struct http_fetch){ .url = log }, &reply, e))
		return false;

	const char *tail = reply.body + max_i64(0, (int64_t)reply.length - OUTPUT_TAIL);
	const char *last = str_last_line(tail);
	int64_t status = json_get_int(result, "return");

	if (status == 1 && str_to_int(last, &status))
		tail = arena_strndup(a, tail, (size_t)(last - tail));
	return err_set(e, ERR_INTERNAL, "its setup failed with status %lld: %s", (long long)status,
		       str_trim(a, tail));
}

static bool run(struct remote_shell *shell, const char *script, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct lxd_shell *s = CONTAINER_OF(shell, struct lxd_shell, shell);

	if (!push(&a, s, SCRIPT_PATH, (struct http_fetch){ .body = { script, strlen(script) } }, e))
		return false;

	json_t *command = json_pack("{s:[s, s, s], s:b}", "command", "/bin/sh", "-c", RUN_SCRIPT,
				    "record-output", true);
	const json_t *ended =
		lxd_call(&a, s->lxd, "POST", arena_printf(&a, "%s/exec", s->instance), command, e);
	const json_t *result = json_object_get(ended, "metadata");
	const json_t *status = json_object_get(result, "return");
	if (!ended)
		return false;
	return (json_is_integer(status) && json_integer_value(status) == 0) ||
	       explain_failure(&a, s->lxd, result, e);
}

struct remote_shell *lxd_shell(struct arena *a, struct provider *provider, const char *id)
{
	struct lxd_shell *s = arena_alloc(a, sizeof *s);

	*s = (struct lxd_shell){
		.shell = { copy, run },
		.lxd = CONTAINER_OF(provider, struct lxd, instances),
		.instance = lxd_path(a, "instances", id),
	};
	return &s->shell;
}
