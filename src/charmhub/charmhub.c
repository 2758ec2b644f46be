/* What does not depend on the kind of hub: choosing a release, and checking what arrives. */

#include "charmhub/source.h"
#include "spec/os_base.h"

static const struct hub_source *source_of(const struct charmhub *hub)
{
	return hub_directory(hub) ? &directory_hub : &remote_hub;
}

static const char *base_text(struct arena *a, const json_t *base)
{
	const char *text;
	struct err ignored;

	return base_from_json(a, base, &text, &ignored) ? text : NULL;
}

/* A NULL architecture is any. */
static bool is_for(const json_t *base, const char *architecture)
{
	const char *theirs = json_get_or(base, "architecture", "all");

	return !architecture || str_eq(theirs, "all") || str_eq(theirs, architecture);
}

bool release_runs_on(struct arena *a, const json_t *revision, struct release_query query)
{
	const json_t *bases = json_object_get(revision, "bases");

	JSON_EACH (base, bases)
		if (is_for(base, query.architecture) &&
		    (!query.base || str_eq(base_text(a, base), query.base)))
			return true;
	return json_array_size(bases) == 0;
}

static struct strings bases_for(struct arena *a, const json_t *bases, const char *architecture)
{
	struct strings found = { 0 };

	JSON_EACH (base, bases) {
		const char *text = base_text(a, base);

		if (text && !strings_contain(found, text) && is_for(base, architecture))
			strings_add(a, &found, text);
	}
	return found;
}

static const json_t *error_detail(const json_t *result, const char *key)
{
	return json_object_get(json_object_get(json_object_get(result, "error"), "extra"), key);
}

/* In this list, Charmhub writes latest/edge as edge. As a user's channel, that is another track. */
static const char *with_track(struct arena *a, const char *text)
{
	struct release_channel channel;
	struct err ignored;

	if (!release_channel_parse(a, text, &channel, &ignored))
		return text;
	channel.track = str_or(channel.track, "latest");
	return release_channel_format(a, channel);
}

static const char *releases_hint(struct arena *a, const json_t *releases, const char *architecture)
{
	json_t *by_channel = json_keep(a, json_object());
	struct buf hint = { 0 };

	JSON_EACH (release, releases) {
		const char *channel = with_track(a, json_get_text(release, "channel"));

		json_array_append(json_child_array(by_channel, channel),
				  json_object_get(release, "base"));
	}
	JSON_EACH_KEY (channel, listed, by_channel) {
		struct strings bases = bases_for(a, listed, architecture);

		if (bases.count)
			buf_printf(&hint, "%s\n  channel \"%s\": available bases are: %s",
				   hint.len ? "" : "\navailable releases are:", channel,
				   strings_join(a, bases, ", "));
	}
	return buf_finish(&hint, a);
}

const char *release_query_platform(struct arena *a, struct release_query query)
{
	const char *system, *version;

	if (!str_cut(a, str_or(query.base, ""), '@', &system, &version))
		return query.architecture;
	return arena_printf(a, "%s/%s/%s", query.architecture, system, version);
}

static void explain(struct arena *a, struct release_query query, const json_t *result,
		    struct err *e)
{
	const json_t *error = json_object_get(result, "error");
	const char *code = json_get_or(error, "code", "");

	if (str_eq(code, "name-not-found"))
		err_set(e, ERR_NOT_FOUND, NO_SUCH_NAME "%s", json_get_or(error, "message", code));
	else if (!str_ends_with(code, "-not-found") && !str_after(code, "invalid-charm-"))
		err_set(e, ERR_BAD_REQUEST, "the hub refuses \"%s\": %s", query.name,
			json_get_or(error, "message", code));
	else if (query.revision >= 0)
		err_set(e, ERR_NOT_FOUND, "revision %lld of \"%s\" not found",
			(long long)query.revision, query.name);
	else
		err_set(e, ERR_NOT_FOUND,
			NO_SUCH_RELEASE
			"charm or bundle not found for channel \"%s\", base \"%s\"%s",
			query.channel, release_query_platform(a, query),
			releases_hint(a, error_detail(result, "releases"), query.architecture));
}

/* The one that was asked for. A bare risk is on the default track, which only the hub can name. */
static const char *tracked_channel(struct arena *a, struct release_channel asked,
				   const json_t *result)
{
	struct release_channel effective = { 0 };
	struct err ignored;

	if (!asked.track && release_channel_parse(a, json_get_text(result, "effective-channel"),
						  &effective, &ignored))
		asked.track = effective.track;
	return release_channel_format(a, asked);
}

static json_t *read_release(struct arena *a, struct release_query query, const json_t *result,
			    struct err *e)
{
	json_t *entity = json_object_get(result, "charm");
	json_t *download = json_object_get(entity, "download");
	const json_t *listed = json_object_get(entity, "bases");
	struct strings bases = bases_for(a, listed, query.architecture);

	if (!sha256_hex_valid(json_get_text(download, "hash-sha-256")))
		return err_null(e, ERR_BAD_REQUEST, "the hub gave no SHA-256 for \"%s\"",
				query.name);
	if (bases.count == 0 && bases_for(a, listed, NULL).count > 0)
		return err_null(e, ERR_NOT_SUPPORTED, "revision %lld of \"%s\" is not made for %s",
				(long long)json_get_int(entity, "revision"), query.name,
				query.architecture);

	json_t *release = json_keep(a, json_object());
	json_put_text(release, "id", json_get_or(entity, "id", json_get_text(result, "id")));
	json_put_text(release, "name", query.name);
	json_put_text(release, "type", json_get_or(entity, "type", "charm"));
	json_put_int(release, "revision", json_get_int(entity, "revision"));
	json_put_nonempty(release, "base",
			  bases.count && !strings_contain(bases, str_or(query.base, ""))
				  ? base_preferred(bases)
				  : query.base);
	json_put(release, "bases", json_from_strings(bases));
	json_object_set(release, "download", download);

	json_t *resources = json_child_object(release, "resources");
	JSON_EACH (resource, json_object_get(entity, "resources"))
		json_object_set(resources, json_get_or(resource, "name", ""), resource);
	return release;
}

static bool is_refusal(const json_t *result)
{
	return json_is_object(json_object_get(result, "error"));
}

json_t *charmhub_resolve(struct arena *a, const struct charmhub *hub, struct release_query query,
			 struct err *e)
{
	const struct hub_source *source = source_of(hub);
	struct release_channel channel;

	if (!release_channel_parse(a, query.channel, &channel, e))
		return NULL;
	query.channel = release_channel_format(a, channel);

	json_t *result = source->release(a, hub, query, e);
	if (is_refusal(result) && query.base && query.other_base) {
		query.base = NULL;
		result = source->release(a, hub, query, e);
	}

	/* Asked without a base, Charmhub refuses, and names those that it prefers. */
	struct strings preferred =
		bases_for(a, error_detail(result, "default-bases"), query.architecture);
	if (!query.base && preferred.count) {
		query.base = preferred.items[0];
		result = source->release(a, hub, query, e);
	}
	if (is_refusal(result))
		explain(a, query, result, e);

	json_t *release = result && !is_refusal(result) ? read_release(a, query, result, e) : NULL;
	if (release)
		json_put_text(release, "channel", tracked_channel(a, channel, result));
	return release;
}

json_t *charmhub_resources(struct arena *a, const struct charmhub *hub, struct release_query query,
			   struct err *e)
{
	struct release_query latest = query;

	latest.revision = ANY_REVISION;
	json_t *current = charmhub_resolve(a, hub, latest, e);
	json_t *resources = json_object_get(current, "resources");
	if (query.revision < 0 || (current && json_get_int(current, "revision") == query.revision))
		return resources;
	if (!current && e->code != ERR_NOT_FOUND)
		return NULL;

	/* A revision by itself may list none, and then the channel's are the best there is. */
	json_t *own = json_object_get(charmhub_resolve(a, hub, query, e), "resources");
	if (own && resources)
		json_object_update_missing(own, resources);
	return own;
}

json_t *charmhub_resource(struct arena *a, const struct charmhub *hub, const char *charm,
			  const char *name, int64_t revision, struct err *e)
{
	json_t *answer = source_of(hub)->resource_revisions(a, hub, charm, name, e);

	JSON_EACH (resource, json_object_get(answer, "revisions"))
		if (json_get_int(resource, "revision") == revision)
			return resource;
	if (answer)
		err_set(e, ERR_NOT_FOUND, "charm resource \"%s\" at revision %lld not found", name,
			(long long)revision);
	return NULL;
}

static bool check_hash(const char *kind, const char *promised, const char *got, struct err *e)
{
	return str_empty(promised) || str_eq(promised, got) ||
	       err_set(e, ERR_NOT_VALID, "its %s is %s, but the hub promised %s", kind, got,
		       promised);
}

bool charmhub_download(struct arena *a, const struct charmhub *hub, const json_t *download, int fd,
		       struct file_digest *digest, struct err *e)
{
	const char *sha256 = json_get_text(download, "hash-sha-256");
	const char *sha384 = json_get_text(download, "hash-sha-384");
	int64_t size = json_get_int(download, "size");

	if (size > CHARMHUB_MAX_FILE_BYTES)
		return err_set(e, ERR_LIMIT, "it is larger than the limit of %lld MiB",
			       (long long)(CHARMHUB_MAX_FILE_BYTES / MIB));
	if (!hub_directory(hub) && str_empty(sha256) && str_empty(sha384))
		return err_set(e, ERR_BAD_REQUEST, "the hub gave no hash for it");
	if (!source_of(hub)->download(a, hub, json_get_or(download, "url", ""), size, fd, e) ||
	    !file_digest(a, fd, digest, e))
		return false;
	if (digest->size != size)
		return err_set(e, ERR_NOT_VALID, "it has %lld bytes, but the hub promised %lld",
			       (long long)digest->size, (long long)size);
	return check_hash("SHA-256", sha256, digest->sha256, e) &&
	       check_hash("SHA-384", sha384, digest->sha384, e);
}

json_t *charmhub_info(struct arena *a, const struct charmhub *hub, const char *name,
		      const char *channel, struct err *e)
{
	return source_of(hub)->info(a, hub, name, channel, e);
}

json_t *charmhub_find(struct arena *a, const struct charmhub *hub, const char *text,
		      const json_t *filters, struct err *e)
{
	return source_of(hub)->find(a, hub, text, filters, e);
}
