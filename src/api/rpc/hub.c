#include "api/rpc/hub.h"

#include "charmhub/question.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "net/web.h"
#include "spec/constraints.h"
#include "spec/os_base.h"
#include "spec/version.h"

static json_t *proxies_of(const json_t *config)
{
	struct proxies proxies = proxies_from_model(config);

	return json_pack("{s:s, s:s, s:s}", "http", proxies.http, "https", proxies.https, "except",
			 proxies.except);
}

/* Takes the reference to the question. */
static json_t *ask(struct call *c, json_t *question, struct err *e)
{
	const json_t *config = model_config(c->tx, c->model);

	json_keep(c->arena, question);
	json_put_text(question, "url", json_get_text(config, "charmhub-url"));
	json_put(question, "proxies", proxies_of(config));
	return call_ask(c, question, json_get_or(question, "url", ""), e);
}

/* *channel is NULL if the origin names none. */
static bool origin_channel(struct arena *a, const json_t *origin, const char **channel,
			   struct err *e)
{
	struct release_channel parts = {
		str_or(json_get_text(origin, "track"), NULL),
		str_or(json_get_text(origin, "risk"), "stable"),
		str_or(json_get_text(origin, "branch"), NULL),
	};

	*channel = NULL;
	if (!parts.track && str_empty(json_get_text(origin, "risk")))
		return true;
	*channel = release_channel_format(a, parts);
	return release_channel_parse(a, *channel, &parts, e);
}

bool call_follow_origin(struct call *c, struct edition *draft, const json_t *origin, struct err *e)
{
	const char *channel;

	if (!row_text(charm_get(c->tx, draft->charm_id), "hub_id"))
		return true;
	if (!origin_channel(c->arena, origin, &channel, e))
		return false;
	draft->channel = str_or(channel, str_or(draft->channel, "stable"));
	return true;
}

bool hub_read_origin(struct call *c, const char *reference, const json_t *origin, bool force,
		     struct release_query *query, struct err *e)
{
	const json_t *revision = json_object_get(origin, "revision");
	const char *usual = constraints_architecture(row_json(c->arena, c->model, "constraints"));
	struct charm_url url;

	if (!charm_url_parse(c->arena, reference, &url, e))
		return false;
	*query = (struct release_query){
		.name = url.name,
		.revision = json_is_integer(revision) ? json_integer_value(revision) : ANY_REVISION,
		.architecture = str_or(json_get_text(origin, "architecture"),
				       str_or(url.architecture, usual)),
		.other_base = force || model_runs_any_base(c->tx, c->model),
	};
	if (!origin_channel(c->arena, origin, &query->channel, e) ||
	    !base_from_json(c->arena, json_object_get(origin, "base"), &query->base, e))
		return false;
	if (!query->base && url.series)
		query->base = base_from_series(url.series);
	if (!query->base)
		query->base =
			str_or(json_get_text(model_config(c->tx, c->model), "default-base"), NULL);
	return true;
}

json_t *origin_of_release(struct arena *a, const json_t *release, const char *architecture)
{
	const char *base = json_get_text(release, "base");
	json_t *origin = json_pack("{s:s, s:s, s:s, s:I, s:s}", "source", "charm-hub", "type",
				   json_get_or(release, "type", "charm"), "id",
				   json_get_or(release, "id", ""), "revision",
				   (json_int_t)json_get_int(release, "revision"), "architecture",
				   architecture);
	struct release_channel channel;
	struct err ignored;

	json_put_text(origin, "hash",
		      json_get_text(json_object_get(release, "download"), "hash-sha-256"));
	json_put(origin, "base",
		 base ? base_to_json(base) : json_pack("{s:s, s:s}", "name", "", "channel", ""));
	if (release_channel_parse(a, json_get_text(release, "channel"), &channel, &ignored)) {
		json_put_nonempty(origin, "track", channel.track);
		json_put_text(origin, "risk", channel.risk);
		json_put_nonempty(origin, "branch", channel.branch);
	}
	return origin;
}

json_t *hub_release(struct call *c, struct release_query query, struct err *e)
{
	return ask(c, hub_question_about("release", query), e);
}

json_t *hub_resources(struct call *c, struct release_query query, struct err *e)
{
	return ask(c, hub_question_about("resources", query), e);
}

static json_t *fetch_file(struct call *c, const json_t *item, const char *label, const char *type,
			  struct err *e)
{
	return ask(c,
		   json_pack("{s:s, s:O?, s:s, s:s}", "ask", "file", "download",
			     json_object_get(item, "download"), "label", label, "type", type),
		   e);
}

bool hub_refuse_changed(const struct row *charm, struct err *e)
{
	return err_set(e, ERR_ALREADY_EXISTS,
		       "the hub's revision %lld of \"%s\" differs from the one that this model has;"
		       " a changed charm needs a new revision",
		       (long long)row_int(charm, "revision"), row_text(charm, "name"));
}

const struct row *hub_add_release(struct call *c, const json_t *release, const char *architecture,
				  struct err *e)
{
	struct charm_url parts = { json_get_text(release, "name"), architecture,
				   .revision = json_get_int(release, "revision") };
	const char *url = charm_url_format(c->arena, parts);
	const char *sha256 = json_get_text(json_object_get(release, "download"), "hash-sha-256");
	const struct row *known = charm_find(c->tx, call_model_id(c), url, e);

	if (!str_eq(json_get_text(release, "type"), "charm"))
		return err_null(e, ERR_NOT_VALID, "\"%s\" is a bundle, not a charm", parts.name);
	if (known && row_is(known, "sha256", sha256))
		return charm_keep(c->tx, known);
	if (known) {
		hub_refuse_changed(known, e);
		return NULL;
	}

	json_t *file = model_check_alive(c->model, e)
			       ? fetch_file(c, release, parts.name, "charm", e)
			       : NULL;
	struct charm_upload upload = { json_object_get(file, "charm"), sha256,
				       json_get_int(file, "size") };
	return file ? charm_add_from_hub(c->tx, call_model_id(c), &upload, parts,
					 json_get_text(release, "id"))
		    : NULL;
}

static bool read_exact_url(struct arena *a, const char *text, struct charm_url *url, struct err *e)
{
	if (!charm_url_parse(a, text, url, e))
		return false;
	url->architecture = str_or(url->architecture, version_architecture());
	return url->revision >= 0 ||
	       err_set(e, ERR_NOT_VALID, "charm URL \"%s\" must include a revision", text);
}

const struct row *call_lookup_charm(struct call *c, const char *url, struct err *e)
{
	struct charm_url parts;

	if (!charm_url_is_local(url) && read_exact_url(c->arena, url, &parts, e))
		url = charm_url_format(c->arena, parts);
	return charm_find(c->tx, call_model_id(c), url, e);
}

const struct row *hub_add_charm(struct call *c, const char *url, struct err *e)
{
	const struct row *known = call_lookup_charm(c, url, e);
	struct charm_url parts;

	if (known)
		return charm_keep(c->tx, known);
	if (!read_exact_url(c->arena, url, &parts, e))
		return NULL;

	struct release_query query = { parts.name, .revision = parts.revision,
				       .architecture = parts.architecture };
	json_t *release = hub_release(c, query, e);
	return release ? hub_add_release(c, release, parts.architecture, e) : NULL;
}

const char *hub_bundle(struct call *c, const json_t *release, struct err *e)
{
	return json_get_text(fetch_file(c, release, json_get_text(release, "name"), "bundle", e),
			     "bundle");
}

/* False on failure. *listed is NULL if the hub has released none. */
static bool find_resource(struct call *c, const struct row *charm, const char *channel,
			  const char *base, const char *name, int64_t revision, json_t **listed,
			  struct err *e)
{
	struct charm_url url;

	if (!charm_url_parse(c->arena, row_text(charm, "url"), &url, e))
		return false;
	if (revision >= 0) {
		*listed = ask(c,
			      json_pack("{s:s, s:s, s:s, s:I}", "ask", "resource", "name", url.name,
					"resource", name, "revision", (json_int_t)revision),
			      e);
		return *listed != NULL;
	}

	/* The charm is chosen already, and may run on a base that it was not released for. */
	struct release_query query = { url.name,
				       channel,
				       url.revision,
				       url.architecture,
				       charm_native_base(c->arena, charm, base),
				       .other_base = true };
	json_t *all = hub_resources(c, query, e);
	*listed = json_object_get(all, name);
	return all != NULL;
}

static bool fetch_resource(struct call *c, const json_t *listed, struct new_resource *resource,
			   struct err *e)
{
	const json_t *download = json_object_get(listed, "download");
	const struct row *known = sql_row(
		c->tx, "SELECT * FROM resource WHERE model_id = ? AND (sha256 = ? OR sha384 = ?)",
		call_model_id(c), json_get_text(download, "hash-sha-256"),
		json_get_text(download, "hash-sha-384"));

	resource->revision = json_get_int(listed, "revision");
	if (known) {
		resource->content =
			(struct file_digest){ row_text(known, "sha256"), row_text(known, "sha384"),
					      row_int(known, "size") };
		return true;
	}

	if (c->dry_run) {
		resource->content.sha256 =
			str_or(json_get_text(download, "hash-sha-256"), "unknown");
		return true;
	}

	json_t *file = fetch_file(c, listed, arena_printf(c->arena, "resource %s", resource->name),
				  "resource", e);
	resource->content =
		(struct file_digest){ json_get_text(file, "sha256"), json_get_text(file, "sha384"),
				      json_get_int(file, "size") };
	return file != NULL;
}

const struct row *hub_add_resource(struct call *c, const struct row *charm, const char *channel,
				   const char *base, const char *name, int64_t revision,
				   struct err *e)
{
	struct new_resource resource = { name, RESOURCE_FROM_HUB, revision,
					 .author = row_text(c->user, "name") };
	json_t *listed;

	if (charm_url_is_local(row_text(charm, "url")))
		return err_null(
			e, ERR_NOT_VALID,
			"resource \"%s\" of a local charm has no revisions; give the path of a file",
			name);
	if (!find_resource(c, charm, channel, base, name, revision, &listed, e) ||
	    (listed && !fetch_resource(c, listed, &resource, e)))
		return NULL;
	return resource_add(c->tx, call_model_id(c), &resource);
}
