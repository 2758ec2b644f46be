/* Uploads: authorise, stream to a file, check it, store it by its hash, tell the model. */

#include <strings.h>

#include "base/file.h"
#include "controller/daemon/blobs.h"
#include "controller/daemon/routes.h"
#include "spec/charm/patch.h"
#include "spec/charm/url.h"

#define UPLOAD_LIMIT_GIB 4
#define UPLOAD_LIMIT ((int64_t)(UPLOAD_LIMIT_GIB * KIB * MIB))
#define SHORT_HASH_LENGTH 7

/* While `work` is out, a worker has this, the exchange's body and its arena. */
struct upload {
	struct exchange *exchange;
	struct work work;
	bool is_charm;             /* or else a resource */
	bool is_patch;             /* of a charm */
	const char *promised_hash; /* a charm's first digits, or a resource's SHA-384; or NULL */
	json_t *params;            /* for the model */

	struct incoming *file;
	int64_t size;
	bool ok;
	struct err error;
};

static const char *noun(const struct upload *upload)
{
	return upload->is_charm ? "charm" : "resource";
}

static bool within_limit(const struct upload *upload, int64_t size, struct err *e)
{
	return size <= UPLOAD_LIMIT ||
	       err_set(e, ERR_LIMIT, "the %s is larger than the limit of %d GiB", noun(upload),
		       UPLOAD_LIMIT_GIB);
}

static bool save_piece(struct upload *upload, struct err *e)
{
	const struct buf *body = &upload->exchange->body;

	upload->size += (int64_t)body->len;
	if (!within_limit(upload, upload->size, e) || !incoming_open(upload->file, e))
		return false;
	return fd_write_all(upload->file->fd, body->data, body->len) ||
	       err_errno(e, "the controller cannot save the %s", noun(upload));
}

static bool check_promise(const struct upload *upload, struct file_digest digest, struct err *e)
{
	const char *promised = upload->promised_hash;

	if (!promised)
		return true;
	if (upload->is_charm)
		return str_after(digest.sha256, promised) ||
		       err_set(e, ERR_BAD_REQUEST, "the charm's SHA-256 is %s, but the URL says %s",
			       digest.sha256, promised);
	return strcasecmp(digest.sha384, promised) == 0 ||
	       err_set(e, ERR_BAD_REQUEST,
		       "the resource's SHA-384 is %s, but Content-Sha384 says %s", digest.sha384,
		       promised);
}

static bool note_original(struct upload *upload, struct err *e)
{
	struct charm_patch patch;

	if (!charm_patch_read(upload->file->arena, upload->file->path, &patch, e))
		return err_set(e, ERR_BAD_REQUEST, "%s", e->msg);
	json_put_text(upload->params, "original", patch.original);
	return true;
}

static bool store(struct upload *upload, struct err *e)
{
	struct incoming *file = upload->file;
	struct file_digest digest;
	json_t *charm = NULL;

	if (!file_digest(file->arena, file->fd, &digest, e) || !check_promise(upload, digest, e))
		return false;
	if (upload->is_charm && !(charm = incoming_read_charm(file, e)))
		return false;
	if (upload->is_patch && !note_original(upload, e))
		return false;

	json_t *stored = incoming_store(file, digest, charm, e);
	json_object_update(upload->params, stored);
	return stored != NULL;
}

static void run_piece(struct work *work)
{
	struct upload *upload = CONTAINER_OF(work, struct upload, work);
	upload->ok = save_piece(upload, &upload->error) &&
		     (!upload->exchange->body_ended || store(upload, &upload->error));
	if (!upload->ok)
		incoming_discard(upload->file);
}

static void on_added(struct exchange *x, const json_t *response)
{
	struct http_head head = { .status = HTTP_OK };
	const char *url = json_get_text(response, "charm-url");
	if (url)
		http_headers_add(&x->arena, &head.headers, "Juju-Curl", url);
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
		route_call_then(x, upload->is_charm ? "AddCharm" : "AddResource", upload->params,
				on_added);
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

static void on_authorised(struct exchange *x, const json_t *response UNUSED)
{
	struct err e;
	if (!within_limit(x->state, x->head->content_length, &e))
		exchange_fail(x, &e);
	else
		exchange_read(x, on_piece_read);
}

static struct upload *new_upload(struct exchange *x, const char *promised_hash)
{
	struct daemon *daemon = x->context;
	struct upload *upload = x->state = arena_alloc(&x->arena, sizeof *upload);

	*upload = (struct upload){
		.exchange = x,
		.promised_hash = promised_hash,
		.params = json_keep(&x->arena, json_object()),
		.file = incoming_new(&x->arena, daemon->blobs),
	};
	return upload;
}

static void begin(struct exchange *x, const char *series, const char *promised_hash)
{
	struct upload *upload = new_upload(x, promised_hash);

	upload->is_charm = true;
	json_put_nonempty(upload->params, "series", series);
	json_put_bool(upload->params, "staged", str_eq(query_get(x->query, "staged"), "true"));
	route_call_then(x, "BeginUpload", NULL, on_authorised);
}

void upload_serve_resource(struct exchange *x)
{
	struct upload *upload =
		new_upload(x, str_or(http_header(x->head->headers, "Content-Sha384"), NULL));

	json_put_text(upload->params, "application", x->captures.items[1]);
	json_put_text(upload->params, "name", url_unescape(&x->arena, x->captures.items[2]));
	json_put_nonempty(upload->params, "pending-id", query_get(x->query, "pendingid"));
	route_call_then(x, "BeginResource", json_keep(&x->arena, json_copy(upload->params)),
			on_authorised);
}

void upload_serve_post(struct exchange *x)
{
	const char *schema = str_or(query_get(x->query, "schema"), "local");
	if (str_eq(schema, "local"))
		begin(x, query_get(x->query, "series"), NULL);
	else
		exchange_refuse(x, ERR_NOT_SUPPORTED,
				"only local charms can be uploaded, not \"%s\"", schema);
}

/* A route of its own, so that an older controller cannot take the patch for a whole charm. */
void upload_serve_patch(struct exchange *x)
{
	struct upload *upload = new_upload(x, NULL);

	upload->is_charm = upload->is_patch = true;
	json_put_bool(upload->params, "staged", true);
	route_call_then(x, "BeginUpload", NULL, on_authorised);
}

void upload_serve_put(struct exchange *x)
{
	const char *dash = strrchr(x->captures.items[1], '-');
	struct charm_url url =
		charm_url_split(&x->arena, str_or(http_header(x->head->headers, "Juju-Curl"), ""));

	if (!dash || strlen(dash + 1) != SHORT_HASH_LENGTH)
		exchange_refuse(x, ERR_BAD_REQUEST,
				"the URL must end with the charm's name, a hyphen, "
				"and the first 7 digits of its SHA-256");
	else if (!url.local)
		exchange_refuse(x, ERR_BAD_REQUEST, "the Juju-Curl header must be a local: URL");
	else
		begin(x, url.series, dash + 1);
}
