/* The image for a base, downloaded once however many ask at a time. */

#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "cloud/image/add.h"
#include "cloud/image/id_range.h"
#include "cloud/image/store.h"
#include "cloud/image/stream.h"
#include "cloud/image_server.h"
#include "spec/os_base.h"

#define SHA256_HEX_SIZE 65

/* A failed download leaves this in its lock file, so that those who waited do not each repeat it.
 */
struct failure {
	int64_t time;
	char route[SHA256_HEX_SIZE]; /* a hash of the server and the proxies */
	struct err e;
};

static struct image_stream stream_of(const json_t *config, const char *base)
{
	struct image_stream stream = {
		.server = json_get_text(config, "image-metadata-url"),
		.name = str_or(json_get_text(config, "image-stream"), "released"),
		.proxies = proxies_from_model(config),
	};

	if (!json_get_bool(config, "image-metadata-defaults-disabled"))
		stream.server = str_or(stream.server, image_server_default(base, stream.name));
	if (str_empty(stream.proxies.http) && str_empty(stream.proxies.https))
		stream.proxies = proxies_from_environment();
	return stream;
}

static const char *route_of(struct arena *a, const struct image_stream *stream)
{
	const char *text = arena_printf(
		a, "%s %s %s %s %s", stream->server, stream->name, str_or(stream->proxies.http, ""),
		str_or(stream->proxies.https, ""), str_or(stream->proxies.except, ""));

	return sha256_hex(a, text, strlen(text));
}

static bool download(struct arena *a, const char *store, const char *base,
		     const struct image_stream *stream, struct image *image, struct err *e)
{
	struct image_download found;
	bool is_new = false;

	/* Before the download, which would be wasted. */
	if (!id_range_check(e) || !image_stream_find(a, stream, base, &found, e))
		return false;
	/* A controller would keep the hundreds of megabytes that the server's lists took. */
	malloc_trim(0);
	if (image_store_reuse(a, store, (struct image_naming){ base, found.sha256, .yields = true },
			      image, e))
		return true;
	if (found.size > disk_free_bytes(store))
		return err_set(e, ERR_LIMIT, "%s takes %" PRId64 " MiB, and %s has no room for it",
			       found.url, mebibytes(found.size), store);

	SCOPED(fd_close) int fd = image_spool(store, e);
	struct image_input input = { fd, .source = found.url, .sha256 = found.sha256,
				     .yields = true };
	return fd >= 0 && image_stream_download(stream, &found, fd, e) &&
	       (image_add(a, store, base, input, image, &is_new, e) ||
		err_wrap(e, "%s", found.url));
}

static struct failure last_failure(int lock)
{
	struct failure failure;

	return pread(lock, &failure, sizeof failure, 0) == sizeof failure ? failure
									  : (struct failure){ 0 };
}

static bool download_once(struct arena *a, const char *store, const char *base,
			  const struct image_stream *stream, struct image *image, struct err *e)
{
	const char *path = image_path(a, store, DOWNLOADS, base);
	SCOPED(fd_close) int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	const char *route = route_of(a, stream);

	if (lock < 0)
		return err_errno(e, "cannot open %s", path);

	int64_t earlier = last_failure(lock).time;
	if (!image_store_await_lock(lock, e))
		return false;
	if (image_find(a, store, base, image, e))
		return true;

	struct failure failure = last_failure(lock);
	if (failure.time != earlier && strncmp(failure.route, route, sizeof failure.route) == 0)
		return err_set(e, failure.e.code, "%.*s", (int)sizeof failure.e.msg, failure.e.msg);
	/* Whoever tires of a download adds the image by hand. */
	if (download(a, store, base, stream, image, e) ||
	    image_find(a, store, base, image, &failure.e))
		return true;

	failure = (struct failure){ .time = clock_wall() };
	memcpy(failure.route, route, sizeof failure.route);
	err_set(&failure.e, e->code, "%s", e->msg);
	if (!cancel_is_requested())
		(void)!pwrite(lock, &failure, sizeof failure, 0);
	return false;
}

bool image_obtain(struct arena *a, const char *store, const char *base, const json_t *model_config,
		  struct image *image, struct err *e)
{
	base = base_parse(a, base, e);
	if (!base)
		return false;
	if (image_find(a, store, base, image, e))
		return true;
	if (e->code != ERR_NOT_FOUND)
		return false;

	struct image_stream stream = stream_of(model_config, base);
	if (str_empty(stream.server))
		return err_set(e, ERR_NOT_FOUND, "%s, or set image-metadata-url", e->msg);
	if (image_store_prepare(store, e) && download_once(a, store, base, &stream, image, e))
		return true;
	if (e->code == ERR_NOT_FOUND || e->code == ERR_UNREACHABLE || e->code == ERR_TIMEOUT)
		err_set(e, e->code, "%s; \"geas add-image %s FILE\" adds one from a file", e->msg,
			base);
	return err_wrap(e, "cannot download the image for %s", base);
}
