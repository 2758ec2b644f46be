/* Charm uploads: authorise, stream to a file, check it, store it by its hash, tell the model. */

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "controller/daemon/routes.h"
#include "spec/charm.h"
#include "spec/charm_archive.h"

#define UPLOAD_LIMIT_GIB 4
#define UPLOAD_LIMIT ((int64_t)(UPLOAD_LIMIT_GIB * KIB * MIB))
#define SHORT_HASH_LENGTH 7

/* While `work` is out, a worker has this, the exchange's body and its arena. */
struct upload {
	struct exchange *exchange;
	struct work work;
	const char *series;
	const char *promised_hash; /* the first digits, or NULL */

	char *path; /* in uploads/, until it is stored */
	int fd;
	int64_t size;
	bool ok;
	struct err error;
	json_t *params; /* for AddCharm */
};

static void release_upload(void *object)
{
	struct upload *upload = object;
	fd_close(&upload->fd);
	if (upload->path)
		unlink(upload->path);
}

static bool within_limit(int64_t size, struct err *e)
{
	return size <= UPLOAD_LIMIT ||
	       err_set(e, ERR_LIMIT, "the charm is larger than the limit of %d GiB",
		       UPLOAD_LIMIT_GIB);
}

static bool save_piece(struct upload *upload, struct err *e)
{
	struct exchange *x = upload->exchange;
	struct daemon *daemon = x->context;
	if (upload->fd < 0) {
		char *path = arena_printf(&x->arena, "%s/" UPLOADS_DIR "/XXXXXX", daemon->dir);
		upload->fd = mkostemp(path, O_CLOEXEC);
		upload->path = upload->fd < 0 ? NULL : path;
	}
	upload->size += (int64_t)x->body.len;
	if (!within_limit(upload->size, e))
		return false;
	if (upload->fd < 0 || !fd_write_all(upload->fd, x->body.data, x->body.len))
		return err_errno(e, "the controller cannot save the charm");
	return true;
}

/* The client has never heard of our temporary file. */
static bool blame_archive(const struct upload *upload, struct err *e)
{
	for (char *at; (at = strstr(e->msg, upload->path));)
		err_set(e, e->code, "%.*sthe upload%s", (int)(at - e->msg), e->msg,
			at + strlen(upload->path));
	if (e->code != ERR_LIMIT)
		e->code = ERR_BAD_REQUEST;
	return err_wrap(e, "invalid charm archive");
}

static bool store(struct upload *upload, struct err *e)
{
	struct arena *a = &upload->exchange->arena;
	struct daemon *daemon = upload->exchange->context;

	const char *hash = sha256_file(a, upload->path, e);
	if (!hash)
		return false;
	if (upload->promised_hash && !str_after(hash, upload->promised_hash))
		return err_set(e, ERR_BAD_REQUEST, "the charm's SHA-256 is %s, but the URL says %s",
			       hash, upload->promised_hash);
	json_t *charm =
		charm_archive_check(upload->path, e) ? charm_read(a, upload->path, e) : NULL;
	if (!charm)
		return blame_archive(upload, e);

	const char *blobs = path_join(a, daemon->dir, BLOBS_DIR);
	if (fsync(upload->fd) < 0 || rename(upload->path, path_join(a, blobs, hash)) < 0)
		return err_errno(e, "the controller cannot store the charm");
	upload->path = NULL;

	upload->params = json_keep(a, json_object());
	json_put_text(upload->params, "sha256", hash);
	json_put_int(upload->params, "size", upload->size);
	json_put_nonempty(upload->params, "series", upload->series);
	json_put(upload->params, "charm", json_incref(charm));
	return dir_sync(blobs, e);
}

static void run_piece(struct work *work)
{
	struct upload *upload = CONTAINER_OF(work, struct upload, work);
	upload->ok = save_piece(upload, &upload->error) &&
		     (!upload->exchange->body_ended || store(upload, &upload->error));
	if (!upload->ok) {
		/* Deleting a large file is slow, so it is better done here than on the loop. */
		release_upload(upload);
		upload->fd = -1;
		upload->path = NULL;
	}
}

static void on_added(void *context, const json_t *response, const struct err *failure)
{
	struct exchange *x = context;
	if (failure) {
		exchange_fail(x, failure);
		return;
	}
	struct http_head head = { .status = HTTP_OK };
	http_headers_add(&x->arena, &head.headers, "Juju-Curl",
			 json_get_or(response, "charm-url", ""));
	exchange_reply_json(x, head, json_text(&x->arena, response));
}

static void on_piece_read(struct exchange *x, const struct err *failure);

static void on_piece_done(struct work *work)
{
	struct upload *upload = CONTAINER_OF(work, struct upload, work);
	struct exchange *x = upload->exchange;
	if (!upload->ok)
		exchange_fail(x, &upload->error);
	else if (x->body_ended)
		route_call(x, "AddCharm", upload->params, on_added);
	else
		exchange_read(x, on_piece_read);
}

static void on_piece_read(struct exchange *x, const struct err *failure)
{
	struct daemon *daemon = x->context;
	struct upload *upload = x->state;
	if (failure)
		exchange_fail(x, failure);
	else
		pool_submit(daemon->files, &upload->work, run_piece, on_piece_done);
}

static void on_authorised(void *context, const json_t *response UNUSED, const struct err *failure)
{
	struct exchange *x = context;
	struct err e;
	if (failure)
		exchange_fail(x, failure);
	else if (!within_limit(x->head->content_length, &e))
		exchange_fail(x, &e);
	else
		exchange_read(x, on_piece_read);
}

static void begin(struct exchange *x, const char *series, const char *promised_hash)
{
	struct upload *upload = x->state = arena_alloc(&x->arena, sizeof *upload);
	*upload = (struct upload){ x, .series = series, .promised_hash = promised_hash, .fd = -1 };
	arena_defer(&x->arena, release_upload, upload);
	route_call(x, "BeginUpload", NULL, on_authorised);
}

void upload_serve_post(struct exchange *x)
{
	const char *schema = str_or(query_get(x->query, "schema"), "local");
	if (str_eq(schema, "local")) {
		begin(x, query_get(x->query, "series"), NULL);
		return;
	}
	struct err e;
	err_set(&e, ERR_NOT_SUPPORTED, "only local charms can be uploaded, not \"%s\"", schema);
	exchange_fail(x, &e);
}

void upload_serve_put(struct exchange *x)
{
	const char *dash = strrchr(x->captures.items[1], '-');
	const char *url = str_or(http_header(x->head->headers, "Juju-Curl"), "");
	const char *local = str_after(url, "local:");

	struct err e;
	if (!dash || strlen(dash + 1) != SHORT_HASH_LENGTH) {
		err_set(&e, ERR_BAD_REQUEST,
			"the URL must end with the charm's name, a hyphen, "
			"and the first 7 digits of its SHA-256");
	} else if (!local) {
		err_set(&e, ERR_BAD_REQUEST, "the Juju-Curl header must be a local: URL");
	} else {
		/* [ARCHITECTURE/][SERIES/]NAME-REVISION */
		struct strings parts = strings_split(&x->arena, local, "/");
		begin(x, parts.count > 1 ? parts.items[parts.count - 2] : NULL, dash + 1);
		return;
	}
	exchange_fail(x, &e);
}
