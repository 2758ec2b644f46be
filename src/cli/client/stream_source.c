#include "cli/client/stream_source.h"

#include "base/digest.h"
#include "base/file.h"
#include "net/signature.h"
#include "spec/executable.h"
#include "spec/version.h"

#define METADATA_LIMIT (64 * MIB)

bool stream_source_configure(struct session *s, struct stream_source *source, struct err *e)
{
	const json_t *response = session_call(s, "ModelConfig.ModelGet", NULL, e);
	json_t *config = json_keep(s->in->arena, json_object());

	JSON_EACH_KEY (key, setting, json_object_get(response, "config"))
		json_object_set(config, key, json_object_get(setting, "value"));
	source->location = str_or(source->location, json_get_or(config, "agent-metadata-url", ""));
	source->stream = str_or(source->stream, json_get_or(config, "agent-stream", ""));
	source->key = str_or(source->key, json_get_or(config, "agent-metadata-key", ""));
	source->proxies = proxies_from_model(config);
	return response != NULL;
}

static const char *download(struct arena *a, const struct stream_source *source, const char *url,
			    size_t limit, size_t *length, struct err *e)
{
	struct http_fetch request = { .url = url, .reply_limit = (int64_t)limit };
	struct proxies proxies = proxies_or(proxies_from_environment(), source->proxies);
	struct http_reply reply;

	if (web_fetch(a, &proxies, request, &reply, e)) {
		*length = reply.length;
		if (reply.status == HTTP_OK)
			return reply.body;
		err_set(e, reply.status == HTTP_NOT_FOUND ? ERR_NOT_FOUND : ERR_UNREACHABLE,
			"the server answered with status %d", reply.status);
	}
	err_wrap(e, "%s", url);
	return NULL;
}

static const char *read_file(struct arena *a, const struct stream_source *source, const char *path,
			     size_t limit, size_t *length, struct err *e)
{
	const char *full = path_join(a, source->location, path);

	if (strings_contain(strings_split(a, path, "/"), ".."))
		return err_null(e, ERR_NOT_VALID, "the path %s leads out of the stream", path);
	if (str_after(full, "http://") || str_after(full, "https://"))
		return download(a, source, full, limit, length, e);
	return file_read(a, str_or(str_after(full, "file://"), full), limit, length, e);
}

static bool check_signature(struct arena *a, const struct stream_source *source, const char *path,
			    const char *text, size_t length, struct err *e)
{
	size_t ignored = 0;
	const char *signature = read_file(a, source, arena_printf(a, "%s" SIGNATURE_SUFFIX, path),
					  MIB, &ignored, e);

	if (!signature && e->code == ERR_NOT_FOUND)
		return err_set(e, ERR_NOT_VALID, "it is not signed, and a key is configured");
	return signature && signature_check(source->key, signature, text, length, e);
}

static json_t *read_metadata(struct arena *a, const struct stream_source *source, const char *path,
			     struct err *e)
{
	size_t length = 0;
	const char *text = read_file(a, source, path, METADATA_LIMIT, &length, e);
	json_t *metadata = NULL;

	if (!text)
		return NULL;
	if (str_empty(source->key) || check_signature(a, source, path, text, length, e)) {
		const char *start = str_skip_bom(text);

		metadata = json_parse(a, start, length - (size_t)(start - text), e);
	}
	if (!metadata)
		err_wrap(e, "%s", path_join(a, source->location, path));
	return metadata;
}

/* People name both the directory that holds tools/, and tools/ itself. */
static json_t *read_index(struct arena *a, struct stream_source *source, struct err *e)
{
	const char *given = source->location;
	const char *const locations[] = { given, path_join(a, given, "tools") };
	const char *const names[] = { STREAM_INDEX, STREAM_OLD_INDEX };

	for (size_t i = 0; i < COUNT_OF(locations) * COUNT_OF(names); i++) {
		source->location = locations[i / COUNT_OF(names)];

		json_t *index = read_metadata(a, source, names[i % COUNT_OF(names)], e);
		if (index || e->code != ERR_NOT_FOUND)
			return index;
	}
	return err_null(e, ERR_NOT_FOUND, "%s is not a stream: it has no " STREAM_INDEX, given);
}

bool stream_source_list(struct arena *a, struct stream_source *source, struct err *e)
{
	struct strings order;

	source->stream = str_or(source->stream, STREAM_DEFAULT);
	if (!stream_search_order(a, source->stream, &order, e))
		return false;

	const json_t *index = read_index(a, source, e);
	for (size_t i = 0; index && i < order.count; i++) {
		const char *path = stream_products_path(a, index, order.items[i]);
		const json_t *products = path ? read_metadata(a, source, path, e) : NULL;

		if (path && !products)
			return false;
		stream_products_read(a, products, &source->items);
	}
	return index != NULL;
}

const char *stream_source_choose(const struct stream_source *source, const char *wanted)
{
	const char *chosen = NULL;

	for (size_t i = 0; i < source->items.count; i++) {
		const char *version = source->items.items[i].version;

		if (wanted ? str_eq(version, wanted) : version_order(version, chosen) > 0)
			chosen = version;
	}
	return chosen;
}

static bool fetch_item(struct arena *a, const struct stream_source *source,
		       const struct stream_item *item, struct agent_files *files, struct err *e)
{
	const char *name = path_join(a, source->location, item->path);
	size_t length = 0;

	if (!str_eq(item->file_type, STREAM_FILE_TYPE))
		return err_set(e, ERR_NOT_VALID,
			       "%s: not Geas: it is a \"%s\" archive, as Juju's own binaries are",
			       name, item->file_type);

	const char *bytes = read_file(a, source, item->path, EXECUTABLE_MAX, &length, e);
	if (!bytes)
		return false;
	if (!str_eq(sha256_hex(a, bytes, length), item->sha256))
		return err_set(e, ERR_NOT_VALID,
			       "%s does not have the SHA-256 that the stream lists", name);
	if (!agent_files_add(a, files, name, bytes, length, e))
		return false;

	struct agent_file *file = &files->items[files->count - 1];
	file->stream = source->location;
	return (str_eq(file->version, item->version) &&
		str_eq(file->architecture, item->architecture)) ||
	       err_set(e, ERR_NOT_VALID, "%s is %s for %s, which is not what the stream says", name,
		       file->version, file->architecture);
}

bool stream_source_fetch(struct arena *a, const struct stream_source *source, const char *version,
			 struct agent_files *files, struct err *e)
{
	for (size_t i = 0; i < source->items.count; i++)
		if (str_eq(source->items.items[i].version, version) &&
		    !fetch_item(a, source, &source->items.items[i], files, e))
			return false;
	return true;
}
