#include "spec/agent_stream.h"

#include <time.h>

#include "base/clock.h"

#define PRODUCTS_FORMAT "products:1.0"

static const char *const streams[] = { STREAM_DEFAULT, "proposed", "devel", "testing" };

bool stream_search_order(struct arena *a, const char *stream, struct strings *order, struct err *e)
{
	*order = (struct strings){ 0 };
	for (int i = str_index(streams, COUNT_OF(streams), stream); i >= 0; i--)
		strings_add(a, order, streams[i]);
	return order->count > 0 ||
	       err_set(e, ERR_NOT_VALID,
		       "unknown stream \"%s\"; expected released, proposed, devel or testing",
		       stream);
}

static const char *content_id(struct arena *a, const char *stream)
{
	return arena_printf(a, "com.ubuntu.juju:%s:agents", stream);
}

const char *stream_products_path(struct arena *a, const json_t *index, const char *stream)
{
	return json_get_text(
		json_object_get(json_object_get(index, "index"), content_id(a, stream)), "path");
}

static void add_item(struct arena *a, const json_t *product, const json_t *given,
		     struct stream_items *found)
{
	struct stream_item item = {
		.version = json_get_or(given, "version", ""),
		.architecture = json_get_or(given, "arch", json_get_or(product, "arch", "")),
		.file_type = json_get_or(given, "ftype", ""),
		.path = json_get_or(given, "path", ""),
		.sha256 = json_get_or(given, "sha256", ""),
		.size = json_get_int(given, "size"),
	};

	for (size_t i = 0; i < found->count; i++)
		if (str_eq(found->items[i].version, item.version) &&
		    str_eq(found->items[i].architecture, item.architecture))
			return;
	ARENA_PUSH(a, found->items, found->count, item);
}

/* The keys under "versions" are dates of publication. */
void stream_products_read(struct arena *a, const json_t *products, struct stream_items *found)
{
	JSON_EACH_KEY (id, product, json_object_get(products, "products"))
		JSON_EACH_KEY (date, batch, json_object_get(product, "versions"))
			JSON_EACH_KEY (name, item, json_object_get(batch, "items"))
				add_item(a, product, item, found);
}

static void put_item(struct arena *a, json_t *products, const char *date,
		     const struct stream_item *item)
{
	json_t *product = json_child_object(
		products, arena_printf(a, "com.ubuntu.juju:ubuntu:%s", item->architecture));
	json_t *batch = json_child_object(json_child_object(product, "versions"), date);
	json_t *entry = json_child_object(
		json_child_object(batch, "items"),
		arena_printf(a, "%s-ubuntu-%s", item->version, item->architecture));

	json_put_text(product, "arch", item->architecture);
	json_put_text(entry, "version", item->version);
	json_put_text(entry, "release", "ubuntu");
	json_put_text(entry, "arch", item->architecture);
	json_put_text(entry, "ftype", item->file_type);
	json_put_int(entry, "size", item->size);
	json_put_text(entry, "sha256", item->sha256);
	json_put_text(entry, "path", item->path);
}

json_t *stream_publish(struct arena *a, json_t *index, const char *stream,
		       struct stream_items items, int64_t now)
{
	char date[16], updated[64];
	time_t seconds = (time_t)(now / SECOND);
	struct tm utc;

	gmtime_r(&seconds, &utc);
	strftime(date, sizeof date, "%Y%m%d", &utc);
	strftime(updated, sizeof updated, "%a, %d %b %Y %H:%M:%S +0000", &utc);

	json_t *document =
		json_keep(a, json_pack("{s:s, s:s, s:s}", "format", PRODUCTS_FORMAT, "updated",
				       updated, "content_id", content_id(a, stream)));
	json_t *products = json_child_object(document, "products");
	for (size_t i = 0; i < items.count; i++)
		put_item(a, products, date, &items.items[i]);

	json_put_text(index, "format", "index:1.0");
	json_put_text(index, "updated", updated);
	json_put(json_child_object(index, "index"), content_id(a, stream),
		 json_pack("{s:s, s:s, s:s, s:s, s:o}", "format", PRODUCTS_FORMAT, "datatype",
			   "content-download", "updated", updated, "path",
			   arena_printf(a, "streams/v1/com.ubuntu.juju-%s-agents.json", stream),
			   "products", json_from_strings(json_sorted_keys(a, products))));
	return document;
}
