/* clouds, show-cloud and regions. */

#include "cli/cmd/cloud/scope.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/names.h"

#define DESCRIPTION_MAX 40

/* With the endpoints that each inherits, or without. As in Juju, a controller's are sorted. */
static json_t *shape_regions(struct arena *a, const json_t *cloud, bool in_full, bool sorted)
{
	json_t *regions = json_keep(a, json_object());

	JSON_EACH (region, json_keep(a, cloud_regions_in_full(cloud))) {
		json_t *shaped = json_child_object(regions, json_get_or(region, "name", ""));

		JSON_EACH_KEY (key, value, region)
			if (!str_eq(key, "name") &&
			    (in_full || !json_equal(value, json_object_get(cloud, key))))
				json_object_set(shaped, key, value);
	}
	return sorted ? reshape_sorted(a, regions) : regions;
}

/* `own` is the cloud's entry in credentials.yaml. The result belongs to the arena. */
static json_t *shape_cloud(struct invocation *in, const char *source, const json_t *cloud,
			   const json_t *own)
{
	struct arena *a = in->arena;
	size_t count = json_object_size(json_object_get(own, "credentials"));
	json_t *shaped = json_keep(a, json_pack("{s:s}", "defined", source));

	json_put_text(shaped, "type", json_get_text(cloud, "type"));
	if (str_eq(source, "local"))
		json_put_nonempty(shaped, "description",
				  cloud_type_get(json_get_text(cloud, "type"))->title);
	reshape_copy(shaped, cloud,
		     "type description auth-types endpoint identity-endpoint "
		     "storage-endpoint");
	json_put_nonempty(shaped, "default-region", json_get_text(own, "default-region"));
	if (count)
		json_put_int(shaped, "credential-count", (int64_t)count);
	/* A table names the region that is really the first. */
	json_set_unless_empty(shaped, "regions",
			      shape_regions(a, cloud, str_eq(in->command->name, "regions"),
					    str_eq(source, "public") &&
						    (output_is_structured(in) || in->args.count)));
	reshape_copy(shaped, cloud, "config region-config ca-credentials=ca-certificates");
	json_object_update_missing(shaped, cloud_to_yaml(a, cloud));
	return shaped;
}

static bool add_users(struct session *s, json_t *shaped, const char *name, struct err *e)
{
	const json_t *item = session_call_one(
		s, "Cloud.CloudInfo", params_entity(tag_format(s->in->arena, TAG_CLOUD, name)), e);

	JSON_EACH (user, json_object_get(json_object_get(item, "result"), "users")) {
		json_t *entry = json_child_object(json_child_object(shaped, "users"),
						  json_get_or(user, "user", ""));

		json_put_nonempty(entry, "display-name", json_get_text(user, "display-name"));
		json_put_text(entry, "access", json_get_text(user, "access"));
	}
	return item != NULL;
}

/* {NAME: shaped cloud}, in order, for each place. One that is out of scope has none. */
struct listing {
	json_t *controller, *client;
};

static bool gather(struct invocation *in, struct cloud_scope *scope, struct listing *listing,
		   struct err *e)
{
	struct arena *a = in->arena;
	const json_t *credentials =
		cloud_scope_for_listing(in, scope, e) ? client_credentials(a, e) : NULL;

	if (!credentials)
		return false;
	*listing = (struct listing){ json_keep(a, json_object()), json_keep(a, json_object()) };

	JSON_EACH_KEY (name, cloud, reshape_alphabetical(a, scope->controller_clouds)) {
		json_t *shaped =
			shape_cloud(in, "public", cloud, json_object_get(credentials, name));

		json_object_set(listing->controller, name, shaped);
		if (!str_eq(in->format, "tabular") &&
		    !add_users(scope->controller, shaped, name, e))
			return false;
	}

	json_t *known = client_detected_clouds(a);
	json_object_update(known, (json_t *)scope->client_clouds);
	JSON_EACH_KEY (name, cloud, reshape_alphabetical(a, scope->client ? known : NULL)) {
		bool is_given =
			cloud_is_built_in(name) || !json_object_get(scope->client_clouds, name);
		const char *source = is_given ? "built-in" : "local";

		json_object_set(listing->client, name,
				shape_cloud(in, source, cloud, json_object_get(credentials, name)));
	}
	return true;
}

static void add_cloud_row(struct table *t, const char *name, const json_t *cloud)
{
	json_t *regions = json_object_get(cloud, "regions");

	table_row(t);
	table_cell(t, name);
	table_cellf(t, "%zu", json_object_size(regions));
	table_cell(t, json_get_or(cloud, "default-region",
				  json_object_iter_key(json_object_iter(regions))));
	table_cell(t, json_get_text(cloud, "type"));
}

static void print_controller_clouds(struct invocation *in, const json_t *clouds)
{
	struct table t = table_new(in, "Cloud|Regions|Default|Type");

	JSON_EACH_KEY (name, cloud, clouds)
		add_cloud_row(&t, name, cloud);
	output_printf(in, "\nClouds available on the controller:\n");
	table_print(&t);
}

static void print_client_clouds(struct invocation *in, const json_t *clouds)
{
	struct table t = table_new(in, "Cloud|Regions|Default|Type|Credentials|Source|Description");

	JSON_EACH_KEY (name, cloud, clouds) {
		const char *description = json_get_or(cloud, "description", "");

		add_cloud_row(&t, name, cloud);
		table_cellf(&t, "%lld", (long long)json_get_int(cloud, "credential-count"));
		table_cell(&t, json_get_text(cloud, "defined"));
		table_cellf(&t, "%.*s",
			    strlen(description) > DESCRIPTION_MAX ? DESCRIPTION_MAX - 1
								  : DESCRIPTION_MAX,
			    description);
	}
	output_printf(in, "\nClouds available on the client:\n");
	table_print(&t);
}

static bool list_clouds(struct invocation *in, struct err *e)
{
	struct cloud_scope scope;
	struct listing listing;

	if (!gather(in, &scope, &listing, e))
		return false;
	if (output_is_structured(in)) {
		json_object_update(listing.client, listing.controller);
		output_value(in, reshape_sorted(in->arena, listing.client));
		return true;
	}
	if (json_object_size(listing.controller))
		print_controller_clouds(in, listing.controller);
	else if (scope.client)
		output_printf(in,
			      "You can bootstrap a new controller using one of these clouds...\n");
	if (scope.client)
		print_client_clouds(in, listing.client);
	return true;
}

static void add_view(json_t *views, const char *name, const char *summary, json_t *shaped)
{
	if (!shaped)
		return;

	json_t *view = json_push(views, json_object());
	json_put_text(view, "name", name);
	json_put_text(view, "summary", summary);
	json_object_update(view, shaped);
}

static void print_views(struct invocation *in, json_t *views)
{
	bool as_yaml = str_eq(in->format, "yaml");

	if (str_eq(in->format, "json")) {
		output_value(in, views);
		return;
	}
	JSON_EACH (view, views) {
		if (!as_yaml) {
			output_printf(in, "%s:\n\n", json_get_text(view, "summary"));
			json_object_del(view, "name");
			json_object_del(view, "summary");
		}
		output_value(in, view);
		if (json_array_size(views) > 1)
			output_printf(in, "%s\n", as_yaml ? "---" : "");
	}
}

/* The cloud that the command names, in each place that has it. */
struct found_cloud {
	const char *name, *controller_name;
	json_t *controller, *client;
};

static bool find_cloud(struct invocation *in, struct found_cloud *found, struct err *e)
{
	struct cloud_scope scope;
	struct listing listing;

	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no cloud specified");
	if (!gather(in, &scope, &listing, e))
		return false;

	const char *name = in->args.items[0];
	if (!json_object_get(listing.controller, name))
		name = cloud_canonical_name(scope.client_clouds, name);
	*found = (struct found_cloud){
		.name = name,
		.controller_name = scope.controller ? scope.controller->target.controller : NULL,
		.controller = json_object_get(listing.controller, name),
		.client = json_object_get(listing.client, name),
	};
	if (found->controller || found->client)
		return true;
	if (scope.client && cloud_is_unbuilt(name))
		return client_cloud_find(in->arena, scope.client_clouds, name, e);
	json_object_update(listing.client, listing.controller);
	err_set(e, ERR_NOT_FOUND, "cloud %s not found; the clouds are: %s", name,
		strings_join(in->arena, json_sorted_keys(in->arena, listing.client), ", "));
	if (!scope.client && str_eq(in->command->name, "regions"))
		err_wrap(e, "on controller \"%s\"", found->controller_name);
	return false;
}

static bool show_cloud(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	json_t *views = json_keep(a, json_array());
	struct found_cloud found;

	if (!find_cloud(in, &found, e))
		return false;
	add_view(views, found.name,
		 arena_printf(a, "Cloud \"%s\" from controller \"%s\"", found.name,
			      str_or(found.controller_name, "")),
		 found.controller);
	add_view(views, found.name, arena_printf(a, "Client cloud \"%s\"", found.name),
		 found.client);
	print_views(in, views);
	return true;
}

static void add_regions(struct invocation *in, json_t *listing, const char *key, const char *title,
			const json_t *cloud)
{
	json_t *regions = json_object_get(cloud, "regions");

	if (!regions)
		return;
	json_object_set(listing, key, regions);
	if (output_is_structured(in))
		return;
	output_printf(in, "\n%s Cloud Regions\n", title);
	JSON_EACH_KEY (name, region, regions)
		output_printf(in, "%s\n", name);
}

static bool list_regions(struct invocation *in, struct err *e)
{
	json_t *listing = json_keep(in->arena, json_object());
	struct found_cloud found;

	if (!find_cloud(in, &found, e))
		return false;
	add_regions(in, listing, "client-cloud-regions", "Client", found.client);
	add_regions(in, listing, "controller-cloud-regions", "Controller", found.controller);
	if (output_is_structured(in))
		output_value(in, listing);
	else if (json_object_size(listing) == 0)
		output_printf(in, "Cloud \"%s\" has no regions defined.\n", found.name);
	return true;
}

static const struct flag list_flags[] = {
	CLIENT_FLAG,
	{ "all", 0, "Include clouds without credentials; none is hidden",
	  AT(struct cloud_options, all) },
	{ 0 },
};

static const struct flag show_flags[] = {
	CLIENT_FLAG,
	{ "include-config", .unbuilt = true },
	{ 0 },
};

static const struct flag region_flags[] = { CLIENT_FLAG, { 0 } };

const struct command cmd_clouds = {
	.name = "clouds",
	.aliases = "list-clouds",
	.summary = "List the clouds of this client and of the current controller.",
	.shared = WITH_CONTROLLER,
	.formats = "tabular json yaml",
	.yaml = { .inline_lists = "auth-types" },
	OPTIONS(struct cloud_options, list_flags),
	.run = list_clouds,
};

const struct command cmd_show_cloud = {
	.name = "show-cloud",
	.usage = "<cloud>",
	.summary = "Show a cloud in detail, with who may use it.",
	.max_args = 1,
	.shared = WITH_CONTROLLER,
	.formats = "display json yaml",
	.yaml = { .inline_lists = "auth-types" },
	OPTIONS(struct cloud_options, show_flags),
	.run = show_cloud,
};

const struct command cmd_regions = {
	.name = "regions",
	.aliases = "list-regions",
	.usage = "<cloud>",
	.summary = "List a cloud's regions.",
	.max_args = 1,
	.shared = WITH_CONTROLLER,
	.formats = "tabular json yaml",
	OPTIONS(struct cloud_options, region_flags),
	.run = list_regions,
};
