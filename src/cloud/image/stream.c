#include "cloud/image/stream.h"

#include <inttypes.h>

#include "base/digest.h"
#include "base/file.h"
#include "cloud/image_server.h"
#include "spec/executable.h"
#include "spec/os_base.h"

#define INDEX "streams/v1/index.json"
#define IMAGE_LIST_MAX_BYTES (128 * MIB)
#define IMAGE_LIST_MAX_VALUES 5000000

/* Best first. The squashfs, which is all that some servers have, needs another program. */
static const char *const file_types[] = {
	"root.tar.xz", "root.tar.gz", "lxd_combined.tar.gz", "incus_combined.tar.gz", "squashfs",
};

struct choice {
	struct strings aliases;
	bool in_stream;
	const char *version;
	const json_t *item;
	/* Of the base, but of no use: for an error. */
	struct strings architectures, types;
};

static bool fetch(struct arena *a, const struct image_stream *stream, struct http_fetch request,
		  struct http_reply *reply, struct err *e)
{
	if (!web_fetch(a, &stream->proxies, request, reply, e))
		return err_wrap(e, "%s", request.url);
	return reply->status == HTTP_OK ||
	       err_set(e, reply->status == HTTP_NOT_FOUND ? ERR_NOT_FOUND : ERR_UNREACHABLE,
		       "%s: the server answered with status %d", request.url, reply->status);
}

static const char *url_of(struct arena *a, const struct image_stream *stream, const char *path)
{
	return path_join(a, stream->server, path + strspn(path, "/"));
}

static const json_t *fetch_json(struct arena *a, const struct image_stream *stream,
				const char *path, struct err *e)
{
	struct http_fetch request = { .url = url_of(a, stream, path),
				      .reply_limit = IMAGE_LIST_MAX_BYTES };
	struct http_reply reply;

	if (!fetch(a, stream, request, &reply, e))
		return NULL;

	const char *start = str_skip_bom(reply.body);
	size_t length = reply.length - (size_t)(start - reply.body);
	const json_t *json = json_parse_bounded(a, start, length, IMAGE_LIST_MAX_VALUES, e);
	if (!json)
		err_wrap(e, "%s", request.url);
	return json;
}

/* Ubuntu's servers say 24.04 and noble; LXD's say ubuntu/noble, and may add ubuntu/24.04. */
static struct strings aliases_of(struct arena *a, const char *base)
{
	const char *series = base_to_series(base);
	struct strings aliases = { 0 };

	strings_add(a, &aliases, image_server_alias(a, base));
	strings_add(a, &aliases, str_replace(a, base, "@", "/"));
	if (series)
		strings_add(a, &aliases,
			    arena_printf(a, "%.*s/%s", (int)strcspn(base, "@"), base, series));
	return aliases;
}

static bool has_alias(struct arena *a, const json_t *product, struct strings wanted)
{
	STRINGS_EACH (alias, strings_split(a, json_get_text(product, "aliases"), ", "))
		if (strings_contain(wanted, alias))
			return true;
	return false;
}

/* A list may state once, further up, what all the items below have in common. */
static const char *type_of(const json_t *item, const json_t *version, const json_t *product)
{
	return json_get_or(item, "ftype",
			   json_get_or(version, "ftype", json_get_or(product, "ftype", "")));
}

static const json_t *best_item(struct arena *a, struct choice *choice, const json_t *product,
			       const json_t *version)
{
	const json_t *best = NULL;
	int best_rank = COUNT_OF(file_types);

	JSON_EACH_KEY (name, item, json_object_get(version, "items")) {
		const char *type = str_or(type_of(item, version, product), name);
		int rank = str_index(file_types, COUNT_OF(file_types), type);

		strings_add_once(a, &choice->types, type);
		if (rank >= 0 && rank < best_rank) {
			best = item;
			best_rank = rank;
		}
	}
	return best;
}

static void consider_product(struct arena *a, struct choice *choice, const json_t *product,
			     bool in_stream)
{
	const char *architecture = architecture_from_kernel(json_get_or(product, "arch", ""));

	if (!str_eq(architecture, version_architecture())) {
		strings_add_once(a, &choice->architectures, architecture);
		return;
	}
	JSON_EACH_KEY (name, version, json_object_get(product, "versions")) {
		const json_t *item = best_item(a, choice, product, version);

		if (item && (!choice->item || in_stream > choice->in_stream ||
			     (in_stream == choice->in_stream &&
			      str_natural_compare(name, choice->version) > 0))) {
			choice->in_stream = in_stream;
			choice->version = name;
			choice->item = item;
		}
	}
}

static bool search(struct arena *a, const struct image_stream *stream, struct choice *choice,
		   struct err *e)
{
	const json_t *index = fetch_json(a, stream, INDEX, e);

	JSON_EACH_KEY (content_id, entry, json_object_get(index, "index")) {
		if (!str_eq(json_get_text(entry, "datatype"), "image-downloads"))
			continue;

		/* Such as com.ubuntu.cloud:released:download. */
		bool in_stream = strings_contain(strings_split(a, content_id, ":"), stream->name);
		const json_t *list = fetch_json(a, stream, json_get_or(entry, "path", ""), e);
		if (!list)
			return false;
		JSON_EACH_KEY (name, product, json_object_get(list, "products"))
			if (has_alias(a, product, choice->aliases))
				consider_product(a, choice, product, in_stream);
	}
	return index != NULL;
}

bool image_stream_find(struct arena *a, const struct image_stream *stream, const char *base,
		       struct image_download *download, struct err *e)
{
	/* Ubuntu's list is of every image that it ever released. */
	SCOPED(arena_free) struct arena lists = { 0 };
	struct choice choice = { aliases_of(&lists, base) };

	if (!search(&lists, stream, &choice, e))
		return false;
	if (!choice.item && choice.types.count)
		return err_set(e, ERR_NOT_SUPPORTED, "%s has no root file system for it, only %s",
			       stream->server, strings_join(&lists, choice.types, ", "));
	if (!choice.item && choice.architectures.count)
		return err_set(e, ERR_NOT_SUPPORTED, "%s has it only for %s, and this host is %s",
			       stream->server, strings_join(&lists, choice.architectures, ", "),
			       version_architecture());
	if (!choice.item)
		return err_set(e, ERR_NOT_FOUND, "%s does not list it", stream->server);

	*download = (struct image_download){
		.url = url_of(a, stream, json_get_or(choice.item, "path", "")),
		.sha256 = arena_strdup(a, json_get_or(choice.item, "sha256", "")),
		.size = json_get_int(choice.item, "size"),
	};
	return (sha256_hex_valid(download->sha256) && download->size > 0) ||
	       err_set(e, ERR_NOT_VALID, "%s is listed without its size or its SHA-256",
		       download->url);
}

bool image_stream_download(const struct image_stream *stream, const struct image_download *download,
			   int fd, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct http_fetch request = { .url = download->url,
				      .reply_fd = &fd,
				      .reply_limit = download->size };
	struct http_reply reply;

	if (!fetch(&a, stream, request, &reply, e))
		return e->code == ERR_LIMIT &&
		       err_set(e, ERR_NOT_VALID, "%s; the stream lists %" PRId64 " bytes", e->msg,
			       download->size);
	/* With no Content-Length, a broken connection looks like the end. */
	if ((int64_t)reply.length != download->size)
		return err_set(e, ERR_UNREACHABLE, "%s ended after %zu of its %" PRId64 " bytes",
			       download->url, reply.length, download->size);

	const char *sha256 = sha256_fd(&a, fd, e);
	return sha256 &&
	       (str_eq(sha256, download->sha256) ||
		err_set(e, ERR_NOT_VALID, "%s does not have the SHA-256 that the stream lists",
			download->url));
}
