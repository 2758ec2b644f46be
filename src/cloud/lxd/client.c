#include "cloud/lxd/client.h"

#include "base/clock.h"
#include "base/retry.h"
#include "cloud/owned.h"
#include "net/address.h"
#include "net/url.h"

#define DEFAULT_PORT 8443
#define REPLY_TIMEOUT (30 * SECOND)
/* Enough to download an image, or to install a model's packages. */
#define OPERATION_TIMEOUT (30 * MINUTE)
#define OPERATION_SUCCEEDED 200
#define PRECONDITION_FAILED 412
#define MOST_EDITS 8

#define CONTROLLER_KEY "user.juju-controller-uuid"
#define MODEL_KEY "user.juju-model-uuid"
#define TOKEN_KEY "user.geas-token"

/* Each server has its own, since one that is slow to answer must not hold up another. */
pthread_mutex_t *lxd_editing(const struct lxd *lxd)
{
	static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
	static struct server {
		struct server *next;
		char *label;
		pthread_mutex_t editing;
	} * servers;

	pthread_mutex_lock(&guard);
	struct server *server = servers;
	while (server && !str_eq(server->label, lxd->label))
		server = server->next;
	if (!server) {
		server = xalloc(sizeof *server);
		*server =
			(struct server){ servers, xstrdup(lxd->label), PTHREAD_MUTEX_INITIALIZER };
		servers = server;
	}
	pthread_mutex_unlock(&guard);
	return &server->editing;
}

bool lxd_address(struct arena *a, struct lxd *lxd, struct err *e)
{
	const char *endpoint = lxd->cloud->endpoint;

	lxd->socket =
		str_empty(endpoint) ? lxd_local_socket(a) : str_after(endpoint, UNIX_ENDPOINT);
	if (lxd->socket) {
		lxd->label = lxd->socket;
		lxd->url = "http://lxd";
		return true;
	}

	char *authority = arena_strdup(a, str_or(str_after(endpoint, "https://"), endpoint));
	const char *host;
	int port;
	if (str_ends_with(authority, "/"))
		authority[strlen(authority) - 1] = '\0';
	if (strchr(authority, '/') || !address_split(a, authority, DEFAULT_PORT, &host, &port, e))
		return err_set(e, ERR_NOT_VALID,
			       "the LXD endpoint \"%s\" is not https://HOST[:PORT] or unix://PATH",
			       endpoint);
	lxd->label = lxd->url = arena_printf(a, "https://%s", address_join(a, host, port));
	lxd->trust = (struct tls_trust){
		.ca_cert = str_or(cloud_spec_attribute(lxd->cloud, "server-cert"), ""),
		.any_name = true,
		.identity = { cloud_spec_attribute(lxd->cloud, "client-cert"),
			      cloud_spec_attribute(lxd->cloud, "client-key") },
	};
	return true;
}

char *lxd_path(struct arena *a, const char *collection, const char *name)
{
	return arena_printf(a, "/%s/%s", collection, url_escape(a, name));
}

void lxd_put_mark(json_t *config, const struct mark *mark)
{
	json_put_text(config, CONTROLLER_KEY, mark->controller_uuid);
	json_put_text(config, MODEL_KEY, mark->model_uuid);
	json_put_text(config, TOKEN_KEY, mark->token);
}

/* Never expanded_config, which profiles feed. */
struct mark lxd_read_mark(const json_t *object)
{
	const json_t *config = json_object_get(object, "config");

	return (struct mark){
		.controller_uuid = str_or(json_get_text(config, CONTROLLER_KEY), NULL),
		.model_uuid = str_or(json_get_text(config, MODEL_KEY), NULL),
		.token = str_or(json_get_text(config, TOKEN_KEY), NULL),
	};
}

/* A missing socket must not pass for a missing instance. */
bool lxd_send(struct arena *a, const struct lxd *lxd, struct http_fetch fetch,
	      struct http_reply *reply, struct err *e)
{
	SCOPED(buf_free) struct buf url = { 0 };

	buf_printf(&url, "%s%s", lxd->url, fetch.url);
	if (lxd->cloud->project)
		url_add_query(&url, "project", lxd->cloud->project);
	fetch.url = url.data;
	fetch.unix_socket = lxd->socket;
	fetch.trust = lxd->trust;
	fetch.timeout = max_i64(fetch.timeout, REPLY_TIMEOUT);
	if (http_fetch(a, &fetch, reply, e))
		return true;
	if (lxd->socket)
		return err_set(e, ERR_UNREACHABLE, "LXD: %s", e->msg);
	return err_set(e, ERR_UNREACHABLE, "LXD, with credential \"%s\": %s",
		       lxd->cloud->credential_name, e->msg);
}

static enum err_code code_of(int64_t status)
{
	if (status == PRECONDITION_FAILED)
		return ERR_TRY_AGAIN;
	return status == HTTP_NOT_FOUND ? ERR_NOT_FOUND : ERR_INTERNAL;
}

static json_t *exchange(struct arena *a, const struct lxd *lxd, struct http_fetch fetch,
			const char **tag, struct err *e)
{
	struct http_reply reply;
	if (!lxd_send(a, lxd, fetch, &reply, e))
		return NULL;
	if (tag)
		*tag = http_header(reply.headers, "ETag");

	json_t *envelope = json_parse(a, reply.body, reply.length, e);
	const char *type = json_get_text(envelope, "type");
	int64_t code = json_get_int(envelope, "error_code");
	if (str_eq(type, "sync") || str_eq(type, "async"))
		return envelope;
	if (!str_eq(type, "error"))
		err_set(e, ERR_UNREACHABLE, "%s does not answer as LXD does (HTTP %d)", lxd->label,
			reply.status);
	else if (code == HTTP_FORBIDDEN && !lxd->socket)
		err_set(e, ERR_UNAUTHORIZED, "LXD at %s refuses credential \"%s\": %s", lxd->label,
			lxd->cloud->credential_name, json_get_or(envelope, "error", ""));
	else
		err_set(e, code_of(code), "LXD at %s: %s", lxd->label,
			json_get_or(envelope, "error", "it gave no reason"));
	return NULL;
}

static json_t *await_operation(struct arena *a, const struct lxd *lxd, const char *operation,
			       struct err *e)
{
	struct http_fetch fetch = {
		.url = arena_printf(a, "%.*s/wait?timeout=%lld", (int)strcspn(operation, "?"),
				    operation, (long long)(OPERATION_TIMEOUT / SECOND)),
		.timeout = OPERATION_TIMEOUT + REPLY_TIMEOUT,
	};
	json_t *ended = json_object_get(exchange(a, lxd, fetch, NULL, e), "metadata");

	if (json_get_int(ended, "status_code") == OPERATION_SUCCEEDED)
		return ended;
	if (ended)
		err_set(e, ERR_INTERNAL, "LXD at %s: %s", lxd->label,
			str_or(json_get_text(ended, "err"), "the operation did not end in time"));
	/* An operation that has expired says nothing about its instance. */
	if (e->code == ERR_NOT_FOUND)
		e->code = ERR_TRY_AGAIN;
	return NULL;
}

json_t *lxd_fetch(struct arena *a, const struct lxd *lxd, struct http_fetch fetch, const char **tag,
		  struct err *e)
{
	json_t *envelope = exchange(a, lxd, fetch, tag, e);

	if (str_eq(json_get_text(envelope, "type"), "async"))
		return await_operation(a, lxd, json_get_or(envelope, "operation", ""), e);
	if (envelope && !json_object_get(envelope, "metadata"))
		return json_null();
	return json_object_get(envelope, "metadata");
}

static struct http_fetch describe_call(struct arena *a, const char *method, const char *path,
				       const json_t *body)
{
	struct http_fetch fetch = { .method = method, .url = arena_printf(a, "/1.0%s", path) };

	if (body) {
		const char *text = json_text(a, body);

		fetch.content_type = "application/json";
		fetch.body = (struct bytes){ text, strlen(text) };
	}
	return fetch;
}

json_t *lxd_call(struct arena *a, const struct lxd *lxd, const char *method, const char *path,
		 json_t *body, struct err *e)
{
	return lxd_fetch(a, lxd, describe_call(a, method, path, json_keep(a, body)), NULL, e);
}

json_t *lxd_list(struct arena *a, const struct lxd *lxd, const char *path, struct err *e)
{
	json_t *all = lxd_call(a, lxd, "GET", arena_printf(a, "%s?recursion=1", path), NULL, e);

	if (!all && e->code == ERR_NOT_FOUND && lxd->cloud->project)
		return json_keep(a, json_array());
	return all;
}

static bool edit_once(const struct lxd *lxd, const struct owned *proof, lxd_editor *edit,
		      const void *context, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = lxd_path(&a, "instances", owned_id(proof));
	const char *tag = NULL;
	json_t *instance = lxd_fetch(&a, lxd, describe_call(&a, "GET", path, NULL), &tag, e);
	if (!instance)
		return false;

	struct mark seen = lxd_read_mark(instance);
	if (!mark_matches(owned_mark(proof), &seen))
		return err_set(e, ERR_NOT_OWNED, "instance %s does not carry this machine's mark",
			       owned_id(proof));

	const json_t *before = json_keep(&a, json_deep_copy(instance));
	edit(&a, instance, context);
	if (json_equal(before, instance))
		return true;

	struct http_fetch put = describe_call(&a, "PUT", path, instance);
	if (tag)
		http_headers_add(&a, &put.headers, "If-Match", tag);
	return lxd_fetch(&a, lxd, put, NULL, e) != NULL;
}

/* LXD compares the tag before its operation starts, so our own threads must still take turns. */
bool lxd_edit(const struct lxd *lxd, const struct owned *proof, lxd_editor *edit,
	      const void *context, struct err *e)
{
	struct retry retry = { 20, SECOND, .most_tries = MOST_EDITS };
	bool ok;

	pthread_mutex_lock(lxd_editing(lxd));
	do
		ok = edit_once(lxd, proof, edit, context, e);
	while (!ok && e->code == ERR_TRY_AGAIN && retry_pause(&retry));
	pthread_mutex_unlock(lxd_editing(lxd));
	return ok;
}
