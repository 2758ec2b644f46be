/*
 * A hub that is a directory of files, named as `geas download` names them. It has one channel,
 * which answers to every name. A subdirectory with a charm's name holds all that charm's files.
 */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "charmhub/source.h"
#include "spec/charm/charm.h"
#include "spec/names.h"

#define COPY_CHUNK (256 * KIB)

const char *hub_directory(const struct charmhub *hub)
{
	const char *path = str_or(str_after(hub->url, "file://"), hub->url);
	return *path == '/' ? path : NULL;
}

static bool list_files(struct arena *a, const struct charmhub *hub, const char *charm,
		       struct strings *paths, struct err *e)
{
	const char *own = path_join(a, hub_directory(hub), charm);
	const char *directory = dir_exists(own) ? own : hub_directory(hub);

	if (!dir_list(a, directory, paths, e))
		return err_wrap(e, "charmhub-url");
	for (size_t i = 0; i < paths->count; i++)
		paths->items[i] = path_join(a, directory, paths->items[i]);
	return true;
}

/* The number in a name that goes on with _rNUMBER, and then _ or a dot or nothing; or -1. */
static int64_t revision_at(struct arena *a, const char *rest)
{
	const char *digits = str_or(str_after(str_or(rest, ""), "_r"), "");
	int64_t revision;

	return str_to_int(arena_strndup(a, digits, strcspn(digits, "_.")), &revision)
		       ? revision
		       : ANY_REVISION;
}

/* Without a hash, which would mean reading it. */
static json_t *describe_file(const char *path)
{
	struct stat status = { 0 };

	stat(path, &status);
	return json_pack("{s:o, s:I}", "url", json_from_text(path), "size",
			 (json_int_t)status.st_size);
}

static json_t *resource_files(struct arena *a, struct strings paths, const char *resource)
{
	const char *prefix = arena_printf(a, "resource_%s", resource);
	json_t *found = json_keep(a, json_array());

	STRINGS_EACH (path, paths) {
		int64_t revision = revision_at(a, str_after(path_base(path), prefix));

		if (revision >= 0)
			json_push(found, json_pack("{s:s, s:s, s:I, s:o}", "name", resource, "type",
						   "file", "revision", (json_int_t)revision,
						   "download", describe_file(path)));
	}
	return found;
}

static json_t *newest(const json_t *list)
{
	json_t *best = NULL;

	JSON_EACH (item, list)
		if (!best || json_get_int(item, "revision") > json_get_int(best, "revision"))
			best = item;
	return best;
}

static void put_bases(struct arena *a, const json_t *charm, json_t *package)
{
	JSON_EACH (base, json_object_get(json_object_get(charm, "manifest"), "bases")) {
		struct strings names = json_to_strings(a, json_object_get(base, "architectures"));

		for (size_t i = 0; i == 0 || i < names.count; i++)
			json_push(json_child_array(package, "bases"),
				  json_pack("{s:s, s:s, s:s}", "name",
					    json_get_or(base, "name", ""), "channel",
					    json_get_or(base, "channel", ""), "architecture",
					    names.count ? names.items[i] : "all"));
	}
}

static bool describe_charm(struct arena *a, struct strings paths, const char *path, json_t *package,
			   struct err *e)
{
	json_t *charm = charm_read(a, path, e);
	json_t *meta = json_object_get(charm, "meta");

	if (!charm)
		return false;
	if (json_get_int(package, "revision") < 0)
		json_put_int(package, "revision", json_get_int(charm, "revision"));
	json_put_text(package, "version", json_get_text(charm, "version"));
	json_put_text(package, "summary", json_get_text(meta, "summary"));
	json_put_text(package, "description", json_get_text(meta, "description"));
	json_object_set(package, "charm", charm);
	put_bases(a, charm, package);

	JSON_EACH_KEY (name, declared, json_object_get(meta, "resources")) {
		json_t *resource = newest(resource_files(a, paths, name));

		if (!resource)
			continue;
		json_put_text(resource, "filename", json_get_text(declared, "path"));
		json_put_text(resource, "description", json_get_text(declared, "description"));
		json_array_append(json_child_array(package, "resources"), resource);
	}
	return true;
}

static const char *type_of(const char *file)
{
	if (str_ends_with(file, ".charm"))
		return "charm";
	return str_ends_with(file, ".bundle") ? "bundle" : NULL;
}

/* Every revision that has the name. */
static json_t *packages(struct arena *a, const struct charmhub *hub, const char *name,
			struct err *e)
{
	json_t *found = json_keep(a, json_array());
	struct strings paths;

	if (!list_files(a, hub, name, &paths, e))
		return NULL;
	STRINGS_EACH (path, paths) {
		const char *rest = str_after(path_base(path), name);
		const char *type = type_of(path);

		if (!type || !rest || (*rest != '_' && *rest != '.'))
			continue;

		int64_t revision = revision_at(a, rest);
		json_t *package = json_push(found, json_pack("{s:s, s:s, s:s, s:I, s:o}", "id",
							     name, "name", name, "type", type,
							     "revision", (json_int_t)revision,
							     "download", describe_file(path)));
		if (str_eq(type, "bundle"))
			json_put_int(package, "revision", max_i64(revision, 0));
		else if (!describe_charm(a, paths, path, package, e))
			return NULL;
	}
	if (json_array_size(found))
		return found;
	return err_null(e, ERR_NOT_FOUND, "%s has no charm or bundle \"%s\"", hub_directory(hub),
			name);
}

static json_t *channel_map(struct arena *a, const json_t *all)
{
	json_t *map = json_keep(a, json_array());

	/* The first is shown as the channel's release, so that is the highest. */
	JSON_EACH (package, all) {
		size_t ahead = 0;

		JSON_EACH (entry, map)
			ahead += json_get_int(json_object_get(entry, "revision"), "revision") >=
				 json_get_int(package, "revision");
		json_array_insert_new(map, ahead,
				      json_pack("{s:{s:s, s:s}, s:O}", "channel", "track", "latest",
						"risk", "stable", "revision", package));
	}
	return map;
}

static json_t *release(struct arena *a, const struct charmhub *hub, struct release_query query,
		       struct err *e)
{
	json_t *all = packages(a, hub, query.name, e);
	json_t *fitting = json_keep(a, json_array());
	json_t *others = json_keep(a, json_array());

	if (!all)
		return NULL;
	JSON_EACH (package, all) {
		if (query.revision >= 0 ? json_get_int(package, "revision") == query.revision
					: release_runs_on(a, package, query))
			json_array_append(fitting, package);
		JSON_EACH (base, json_object_get(package, "bases"))
			json_push(others, json_pack("{s:O}", "base", base));
	}

	json_t *chosen = newest(fitting);
	if (!chosen)
		return json_keep(a, json_pack("{s:{s:s, s:{s:O}}}", "error", "code",
					      "revision-not-found", "extra", "releases", others));

	json_t *file = json_object_get(chosen, "download");
	const char *sha256 = sha256_file(a, json_get_text(file, "url"), e);
	json_put_text(file, "hash-sha-256", sha256);
	if (!sha256)
		return NULL;
	return json_keep(
		a, json_pack("{s:O, s:s}", "charm", chosen, "effective-channel", "latest/stable"));
}

static json_t *resource_revisions(struct arena *a, const struct charmhub *hub, const char *charm,
				  const char *resource, struct err *e)
{
	struct strings paths;

	if (!list_files(a, hub, charm, &paths, e))
		return NULL;
	return json_keep(a, json_pack("{s:O}", "revisions", resource_files(a, paths, resource)));
}

static json_t *info(struct arena *a, const struct charmhub *hub, const char *name,
		    UNUSED const char *channel, struct err *e)
{
	json_t *all = packages(a, hub, name, e);
	json_t *latest = newest(all);

	if (!all)
		return NULL;
	return json_keep(a, json_pack("{s:s, s:s, s:O, s:O, s:{s:O}, s:O}", "id", name, "name",
				      name, "type", json_object_get(latest, "type"), "result",
				      latest, "default-release", "revision", latest, "channel-map",
				      channel_map(a, all)));
}

static json_t *find(struct arena *a, const struct charmhub *hub, const char *text,
		    const json_t *filters, struct err *e)
{
	json_t *answer = json_keep(a, json_object());
	const char *type = json_get_text(filters, "type");
	struct strings files, seen = { 0 };

	if (json_object_get(filters, "category") || json_object_get(filters, "publisher"))
		return err_null(e, ERR_NOT_SUPPORTED,
				"a directory has no categories or publishers");
	if (!dir_list(a, hub_directory(hub), &files, e))
		return NULL;
	STRINGS_EACH (file, files) {
		const char *name = arena_strndup(a, file, strcspn(file, "_."));
		if (strings_contain(seen, name) || !application_name_valid(name))
			continue;
		strings_add(a, &seen, name);

		json_t *found = info(a, hub, name, NULL, e);
		if (!found && e->code != ERR_NOT_FOUND)
			return NULL;

		const char *summary = json_get_or(json_object_get(found, "result"), "summary", "");
		if (found && (strcasestr(name, text) || strcasestr(summary, text)) &&
		    (!type || str_eq(type, json_get_text(found, "type"))))
			json_array_append(json_child_array(answer, "results"), found);
	}
	return answer;
}

static bool download(struct arena *a, const struct charmhub *hub, const char *path, int64_t size,
		     int fd, struct err *e)
{
	SCOPED(fd_close) int from = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *chunk = arena_alloc(a, COPY_CHUNK);

	for (int64_t done = 0; done < size;) {
		ssize_t got = from < 0 ? -1 : read(from, chunk, COPY_CHUNK);

		if (got == 0)
			break;
		if (got < 0 || !fd_write_all(fd, chunk, (size_t)got))
			return err_errno(e, "cannot copy %s", path);
		done += got;
		if (hub->progress && !hub->progress(hub->context, done, size))
			return err_set(e, ERR_INTERNAL, "the copy was abandoned");
	}
	return true;
}

const struct hub_source directory_hub = { release, resource_revisions, info, find, download };
