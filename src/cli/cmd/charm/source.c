#include "cli/cmd/charm/source.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "cli/client/upload.h"
#include "spec/charm/archive.h"
#include "spec/charm/charm.h"
#include "spec/os_base.h"

static bool is_path(const char *reference)
{
	return reference[0] == '.' || reference[0] == '/';
}

static bool open_path(struct arena *a, const char *path, struct charm_source *source, struct err *e)
{
	if (!file_exists(path) && !dir_exists(path))
		return err_set(e, ERR_NOT_FOUND, "no charm was found at \"%s\"", path);
	if (dir_exists(path) && !file_exists(path_join(a, path, "metadata.yaml")) &&
	    !file_exists(path_join(a, path, "charmcraft.yaml")))
		return err_set(
			e, ERR_NOT_FOUND,
			"charm or bundle at \"%s\" not found; it has no metadata.yaml or charmcraft.yaml",
			path);
	*source = (struct charm_source){ .charm = charm_read(a, path, e), .path = path };
	if (source->charm && dir_exists(path))
		source->version = charm_directory_version(a, path);
	return source->charm != NULL;
}

static bool open_uploaded(struct session *s, const char *url, struct charm_source *source,
			  struct err *e)
{
	json_t *params = json_pack("{s:o}", "url", json_from_text(url));

	*source = (struct charm_source){ session_call(s, "Charms.CharmInfo", params, e) };
	source->url = json_get_or(source->charm, "url", url);
	return source->charm != NULL;
}

json_t *hub_choice_origin(struct arena *a, const char *reference, const struct hub_choice *choice,
			  struct err *e)
{
	struct charm_url url;
	struct release_channel channel;

	if (!charm_url_parse(a, reference, &url, e) ||
	    !release_channel_parse(a, choice->channel, &channel, e))
		return NULL;
	if (url.revision >= 0 && choice->revision >= 0 && url.revision != choice->revision)
		return err_null(e, ERR_USAGE, "\"%s\" names another revision than %lld", reference,
				(long long)choice->revision);

	json_t *origin =
		json_keep(a, json_pack("{s:s, s:s*, s:s, s:s*, s:s*}", "source", "charm-hub",
				       "track", channel.track, "risk", channel.risk, "branch",
				       channel.branch, "architecture", choice->architecture));
	if (max_i64(url.revision, choice->revision) >= 0)
		json_put_int(origin, "revision", max_i64(url.revision, choice->revision));
	if (choice->base)
		json_put(origin, "base", base_to_json(choice->base));
	return origin;
}

struct release_channel hub_origin_channel(const json_t *origin)
{
	return (struct release_channel){ json_get_text(origin, "track"),
					 json_get_or(origin, "risk", "stable"),
					 json_get_text(origin, "branch") };
}

bool charm_source_fetch(struct session *s, const char *url, json_t *origin,
			struct charm_source *source, struct err *e)
{
	struct arena *a = s->in->arena;
	struct charm_url parts;

	if (!charm_url_parse(a, url, &parts, e))
		return false;
	*source = (struct charm_source){ .url = url,
					 .hub_name = parts.name,
					 .origin = json_keep(a, json_copy(origin)) };
	/* That is the base of the release; the application's is the controller's to choose. */
	json_object_del(source->origin, "base");
	if (str_eq(json_get_text(origin, "type"), "bundle"))
		return true;

	json_t *params =
		json_pack("{s:s, s:O, s:b}", "url", url, "charm-origin", origin, "describe", true);
	source->charm = json_object_get(session_call(s, "Charms.AddCharm", params, e), "charm");
	return source->charm != NULL;
}

static bool open_from_hub(struct session *s, const char *reference, const struct hub_choice *choice,
			  struct charm_source *source, struct err *e)
{
	json_t *origin = hub_choice_origin(s->in->arena, reference, choice, e);
	if (!origin)
		return false;

	json_t *params = json_pack("{s:[{s:s, s:O, s:b, s:O*}]}", "resolve", "reference", reference,
				   "charm-origin", origin, "force", choice->force, "placement",
				   choice->placements);
	json_t *response = session_call(s, "Charms.ResolveCharms", params, e);
	json_t *resolved = json_array_get(json_object_get(response, "Results"), 0);
	if (!response || !rpc_item_ok(resolved, e) ||
	    !charm_source_fetch(s, json_get_or(resolved, "url", ""),
				json_object_get(resolved, "charm-origin"), source, e))
		return false;
	return source->charm || choice->or_bundle ||
	       err_set(e, ERR_NOT_VALID, "\"%s\" is a bundle, not a charm", reference);
}

bool charm_reference_is_local(const char *reference)
{
	return is_path(reference) || charm_url_is_local(reference);
}

bool charm_source_open(struct session *s, const char *reference, const struct hub_choice *choice,
		       struct charm_source *source, struct err *e)
{
	if (is_path(reference))
		return open_path(s->in->arena, reference, source, e);
	if (charm_url_is_local(reference))
		return open_uploaded(s, reference, source, e);
	if (!choice->unambiguous && (file_exists(reference) || dir_exists(reference)))
		return err_set(
			e, ERR_NOT_VALID,
			"The charm or bundle \"%s\" is ambiguous.\n"
			"To deploy a local charm or bundle, run `geas deploy ./%s`.\n"
			"To deploy a charm or bundle from CharmHub, run `geas deploy ch:%s`.",
			reference, reference, reference);
	return open_from_hub(s, reference, choice, source, e);
}

bool charm_source_list(struct session *s, struct charm_source *source,
		       struct charm_listing *listing, struct err *e)
{
	struct charm_packing packing = { source->path, source->version, source->ignored };

	return charm_build_list(s->in, s, &source->build, source->charm, packing, listing, e);
}

/* The file has no name, so nothing is left behind however the command ends. */
static int pack_to_temporary_file(struct session *s, struct charm_source *source, struct err *e)
{
	struct arena *a = s->in->arena;
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct charm_listing listing = { &scratch };

	if (!source->listing && !charm_source_list(s, source, &listing, e))
		return -1;

	char *name = path_join(a, str_or(getenv("TMPDIR"), "/tmp"), "geas-charm-XXXXXX");
	int fd = mkostemp(name, O_CLOEXEC);

	if (fd < 0) {
		err_errno(e, "creating %s", name);
		return -1;
	}
	unlink(name);
	if (!charm_write(source->listing ?: &listing, arena_printf(a, "/proc/self/fd/%d", fd), e)) {
		err_wrap(e, "packing %s", source->path);
		fd_close(&fd);
	}
	return fd;
}

static int open_archive(struct session *s, struct charm_source *source, struct err *e)
{
	const char *path = source->path;

	if (dir_exists(path))
		return pack_to_temporary_file(s, source, e);
	if (!charm_archive_check(path, e))
		return -1;

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err_errno(e, "opening %s", path);
	return fd;
}

bool charm_source_upload(struct session *s, struct charm_source *source, struct err *e)
{
	if (source->url)
		return true;

	SCOPED(fd_close) int fd = open_archive(s, source, e);

	if (fd < 0)
		return false;

	struct http_fetch request = { "POST",
				      source->is_patch ? "charm-patches"
						       : "charms?schema=local&staged=true",
				      .content_type = "application/zip", .body_fd = &fd };
	json_t *reply = upload_to_model(s, charm_source_name(source), request, e);

	if (!reply)
		return err_wrap(e, "uploading %s", source->path);
	source->url = json_get_text(reply, "charm-url");
	source->sha256 = str_after(str_or(source->url, ""), STAGED_PREFIX);
	return source->url ||
	       err_set(e, ERR_INTERNAL, "the controller gave no URL for %s", source->path);
}

json_t *charm_source_describe(struct session *s, struct charm_source *source, struct err *e)
{
	struct arena *a = s->in->arena;
	SCOPED(fd_close) int fd = open_archive(s, source, e);
	const char *sha256 =
		fd < 0 ? NULL : sha256_file(a, arena_printf(a, "/proc/self/fd/%d", fd), e);

	if (!sha256)
		return NULL;
	return json_keep(a, json_pack("{s:s, s:I, s:O}", "sha256", sha256, "size",
				      (json_int_t)lseek(fd, 0, SEEK_END), "charm", source->charm));
}

bool charm_source_put(struct session *s, struct charm_source *source, json_t *params, struct err *e)
{
	if (s->in->dry_run && !source->url)
		return json_object_set(params, "pending-charm",
				       charm_source_describe(s, source, e)) == 0;
	if (!charm_source_upload(s, source, e))
		return false;
	json_put_text(params, "charm-url", source->url);
	json_object_update(json_child_object(params, "charm-origin"), source->origin);
	return true;
}

void charm_source_taken(struct charm_source *source, const json_t *result)
{
	source->url = json_get_or(result, "charm-url", source->url);
}

const char *charm_source_name(const struct charm_source *source)
{
	return source->hub_name ?: json_get_or(json_object_get(source->charm, "meta"), "name", "");
}

const char *charm_source_title(struct arena *a, const struct charm_source *source)
{
	const json_t *origin = source->origin;
	/* The revision is the controller's to give, so there is none until it has been taken. */
	const char *hyphen = strrchr(str_or(source->url, ""), '-');

	return arena_printf(a, "%s charm \"%s\", revision %s%s%s", origin ? "charm-hub" : "local",
			    charm_source_name(source), hyphen ? hyphen + 1 : "0",
			    origin ? " in channel " : "",
			    origin ? release_channel_format(a, hub_origin_channel(origin)) : "");
}
