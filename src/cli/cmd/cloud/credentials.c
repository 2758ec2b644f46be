/* add-credential, update-credential, remove-credential and credentials. */

#include "cli/cmd/cloud/scope.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"

struct change {
	struct invocation *in;
	struct cloud_scope scope;
	bool replaces;
	const json_t *held; /* the client's credentials */
};

static const json_t *credential_in(const json_t *all, const char *cloud, const char *name)
{
	return json_object_get(json_object_get(json_object_get(all, cloud), "credentials"), name);
}

/* The cloud must be known wherever the credential is to go. */
static const json_t *find_cloud(const struct change *c, const char *name, struct err *e)
{
	const struct cloud_scope *scope = &c->scope;

	if (scope->controller)
		return controller_cloud_named(scope->controller, scope->controller_clouds, name, e);
	return client_cloud_find_for_credentials(c->in->arena, scope->client_clouds, name, e);
}

static bool check_on_client(const struct change *c, const char *cloud, const char *name,
			    const json_t *credential, struct err *e)
{
	const json_t *namesake = credential_in(c->held, cloud, name);

	if (!c->replaces && namesake && !json_equal(namesake, credential))
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"credential \"%s\" for cloud \"%s\" already exists locally, use"
			" 'geas update-credential %s %s -f FILE' to update this local client copy",
			name, cloud, cloud, name);
	return true;
}

/* A token works once, so nothing that could refuse its credential comes after it is spent. */
static json_t *check_one(const struct change *c, const json_t *cloud, struct credential_id id,
			 const json_t *credential, struct err *e)
{
	struct arena *a = c->in->arena;
	const struct cloud_options *options = c->in->options;
	bool enrols = credential_needs_enrolling(cloud, credential);
	json_t *complete = NULL;

	if (enrols && !options->file)
		return client_credential_choose(a, id.cloud, cloud, id.name, &id.name, &complete, e)
			       ? complete
			       : NULL;
	if (enrols && c->scope.client && !check_on_client(c, id.cloud, id.name, credential, e))
		return NULL;
	complete = credential_complete(a, cloud, id, credential, e);
	if (complete && !enrols && c->scope.client &&
	    !check_on_client(c, id.cloud, id.name, complete, e))
		return NULL;
	return complete;
}

/* What is to be stored for one cloud, with every credential checked. NULL on failure. */
static json_t *check_entry(const struct change *c, const char *cloud_name, const json_t *entry,
			   const char *only, struct err *e)
{
	struct arena *a = c->in->arena;
	const struct cloud_options *options = c->in->options;
	const json_t *cloud = find_cloud(c, cloud_name, e);
	json_t *checked = json_keep(a, json_deep_copy(entry));
	const char *region = str_or(options->region, json_get_text(entry, "default-region"));

	if (!cloud)
		return NULL;

	bool regions_known = !cloud_is_unbuilt(cloud_name) || json_object_get(cloud, "regions");
	if (region && regions_known &&
	    !cloud_choose_region(a, cloud_name, cloud, region, &region, e))
		return NULL;
	json_put_nonempty(checked, "default-region", region);

	json_t *credentials = json_put(checked, "credentials", json_object());
	JSON_EACH_KEY (name, credential, json_object_get(entry, "credentials")) {
		if (only && !str_eq(name, only))
			continue;

		json_t *complete =
			check_one(c, cloud, (struct credential_id){ cloud_name, .name = name },
				  credential, e);
		if (!complete)
			return NULL;
		json_object_set(credentials, name, complete);
	}
	if (json_object_size(credentials))
		return checked;
	if (only && options->file)
		return err_null(
			e, ERR_NOT_FOUND,
			"could not get credentials from file: credential \"%s\" for cloud \"%s\" in"
			" file %s not found",
			only, cloud_name, options->file);
	if (only)
		return err_null(
			e, ERR_NOT_FOUND,
			"could not get credentials from local client: credential \"%s\" for cloud"
			" \"%s\" in local client not found",
			only, cloud_name);
	return err_null(e, ERR_NOT_FOUND, "there are no credentials for cloud \"%s\"", cloud_name);
}

static bool store_entry(const struct change *c, const char *cloud, const json_t *entry,
			struct err *e)
{
	struct session *s = c->scope.controller;
	const json_t *credentials = json_object_get(entry, "credentials");
	struct strings names = json_sorted_keys(c->in->arena, credentials);

	if (c->scope.client && !client_credentials_merge(c->in->arena, cloud, entry, e))
		return false;
	if (c->scope.client && c->replaces)
		output_info(c->in, "Local client was updated successfully with provided credential"
				   " information.");
	else if (c->scope.client)
		output_printf(c->in, "Credential%s \"%s\" added locally for cloud \"%s\".\n\n",
			      names.count > 1 ? "s" : "", strings_join(c->in->arena, names, ", "),
			      cloud);
	for (size_t i = 0; s && i < names.count; i++) {
		const char *name = names.items[i];

		if (!credential_upload(s, (struct credential_id){ cloud, s->target.user, name },
				       json_object_get(credentials, name), e))
			return false;
		output_info(c->in,
			    "Controller credential \"%s\" for user \"%s\" for cloud \"%s\" on"
			    " controller \"%s\" %s.\n"
			    "For more information, see ‘geas show-credential %s %s’.",
			    name, s->target.user, cloud, s->target.controller,
			    c->replaces ? "updated" : "added", cloud, name);
	}
	return true;
}

static bool put_credentials(struct invocation *in, bool replaces, struct err *e)
{
	struct arena *a = in->arena;
	const struct cloud_options *options = in->options;
	const char *wanted = in->args.count > 0 ? in->args.items[0] : NULL;
	const char *only = in->args.count > 1 ? in->args.items[1] : NULL;
	struct change c = { .in = in, .replaces = replaces };

	if (!options->file && (!wanted || !in->controller))
		return err_set(
			e, ERR_USAGE,
			"give the credentials with -f FILE, or name a cloud and a controller to"
			" copy this client's to");
	c.held = cloud_scope_for_change(in, &c.scope, e) ? client_credentials(a, e) : NULL;

	const json_t *source =
		c.held && options->file ? credentials_read_file(a, options->file, e) : c.held;
	if (!source || (wanted && !find_cloud(&c, wanted, e)))
		return false;
	if (wanted && c.scope.controller && !replaces)
		output_info(in, "Using cloud \"%s\" from the controller to verify credentials.",
			    wanted);
	if (wanted && !json_object_get(source, wanted))
		return err_set(e, ERR_NOT_FOUND, "no credentials for cloud %s exist %s%s", wanted,
			       options->file ? "in file " : "on this client",
			       str_or(options->file, ""));

	/* Everything is checked before anything is stored. */
	json_t *checked = json_keep(a, json_object());
	JSON_EACH_KEY (cloud, entry, source) {
		if (wanted && !str_eq(cloud, wanted))
			continue;
		if (!json_put(checked, cloud, json_incref(check_entry(&c, cloud, entry, only, e))))
			return false;
	}
	JSON_EACH_KEY (cloud, entry, checked)
		if (!store_entry(&c, cloud, entry, e))
			return false;
	return true;
}

static bool add_credential(struct invocation *in, struct err *e)
{
	return put_credentials(in, false, e);
}

static bool update_credential(struct invocation *in, struct err *e)
{
	return put_credentials(in, true, e);
}

static bool remove_credential(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct cloud_options *options = in->options;
	const char *cloud = in->args.items[0];
	const char *name = in->args.items[1];
	struct cloud_scope scope;
	const json_t *held =
		cloud_scope_for_change(in, &scope, e) ? client_credentials(a, e) : NULL;

	if (!held)
		return false;
	/* A credential can outlive its cloud on the client. */
	if (scope.client && !json_object_get(held, cloud) &&
	    !client_cloud_find_for_credentials(a, scope.client_clouds, cloud, e)) {
		output_error(in, "%s", e->msg);
		output_info(in, "No cloud \"%s\" is found.", cloud);
		return true;
	}
	if (scope.client && json_object_get(scope.client_clouds, cloud))
		output_info(in, "Found local cloud \"%s\" on this client.", cloud);
	if (scope.controller &&
	    !controller_cloud_named(scope.controller, scope.controller_clouds, cloud, e))
		return false;
	if (scope.controller) {
		const struct target *target = &scope.controller->target;
		struct credential_id id = { cloud, target->user, name };
		const char *tag = credential_tag_format(a, id);

		output_info(in, "Found remote cloud \"%s\" from the controller.", cloud);
		/* Revoking one that does not exist succeeds. */
		if (!session_call_one(scope.controller, "Cloud.Credential", params_entity(tag),
				      e) ||
		    !session_call_one(scope.controller, "Cloud.RevokeCredentialsCheckModels",
				      json_pack("{s:[{s:s, s:b}]}", "credentials", "tag", tag,
						"force", options->force),
				      e))
			return err_wrap(e, "could not remove remote credential");
		output_info(
			in,
			"Credential \"%s\" for cloud \"%s\" removed from the controller \"%s\".",
			name, cloud, target->controller);
	}
	if (!scope.client)
		return true;
	if (!credential_in(held, cloud, name)) {
		output_error(in,
			     "No credential called \"%s\" exists for cloud \"%s\" on this client",
			     name, cloud);
		return true;
	}
	if (!client_credentials_merge(a, cloud,
				      json_keep(a, json_pack("{s:{s:n}}", "credentials", name)), e))
		return false;
	output_info(in, "Credential \"%s\" for cloud \"%s\" removed from this client.", name,
		    cloud);
	return true;
}

/* Juju's JSON nests what its YAML writes flat. */
static json_t *shape_entry(struct invocation *in, const json_t *entry)
{
	const struct cloud_options *options = in->options;
	bool nested = str_eq(in->format, "json");
	json_t *shaped = json_object();

	reshape_copy(shaped, entry, "default-credential default-region");
	JSON_EACH_KEY (name, whole,
		       reshape_sorted(in->arena, json_object_get(entry, "credentials"))) {
		json_t *credential =
			options->show_secrets ? whole : credential_redact(in->arena, whole);
		json_t *item = json_child_object(
			nested ? json_child_object(shaped, "cloud-credentials") : shaped, name);

		json_put_text(item, "auth-type", json_get_text(credential, "auth-type"));

		json_t *details = reshape_sorted(in->arena, json_object_get(credential, "attrs"));
		if (nested)
			json_object_set(item, "details", details);
		else
			json_object_update(item, details);
	}
	return shaped;
}

/* The clouds that the command asks about, in order. */
static json_t *wanted_clouds(const struct invocation *in, const json_t *all)
{
	json_t *wanted = json_keep(in->arena, json_object());

	JSON_EACH_KEY (cloud, entry, reshape_sorted(in->arena, all))
		if (in->args.count == 0 || str_eq(in->args.items[0], cloud))
			json_object_set(wanted, cloud, entry);
	return wanted;
}

/* The default comes first. */
static const char *names_cell(struct arena *a, const json_t *entry)
{
	const char *chosen = json_get_text(entry, "default-credential");
	const json_t *credentials = json_object_get(entry, "credentials");
	struct strings names = { 0 };

	if (chosen && json_object_get(credentials, chosen))
		strings_add(a, &names, arena_printf(a, "%s*", chosen));
	STRINGS_EACH (name, json_sorted_keys(a, credentials))
		if (!str_eq(name, chosen))
			strings_add(a, &names, name);
	return strings_join(a, names, ", ");
}

static void print_credentials(struct invocation *in, const char *place, const json_t *all)
{
	struct table t = table_new(in, "Cloud|Credentials");

	if (json_object_size(all) == 0)
		return;
	JSON_EACH_KEY (cloud, entry, all) {
		table_row(&t);
		table_cell(&t, cloud);
		table_cell(&t, names_cell(in->arena, entry));
	}
	output_printf(in, "\n%s Credentials:\n", place);
	table_print(&t);
}

static void add_structured(struct invocation *in, json_t *listing, const char *key,
			   const json_t *all)
{
	JSON_EACH_KEY (cloud, entry, all)
		json_put(json_child_object(listing, key), cloud, shape_entry(in, entry));
}

static bool list_credentials(struct invocation *in, struct err *e)
{
	const struct cloud_options *options = in->options;
	json_t *listing = json_keep(in->arena, json_object());
	struct cloud_scope scope;
	struct scope_credentials held;

	if (!cloud_scope_for_listing(in, &scope, e) ||
	    !cloud_scope_credentials(in, &scope, &held, e))
		return false;

	const json_t *theirs = wanted_clouds(in, held.controller);
	const json_t *ours = wanted_clouds(in, held.client);
	if (output_is_structured(in)) {
		add_structured(in, listing, "controller-credentials", theirs);
		add_structured(in, listing, "client-credentials", ours);
		output_value(in, listing);
		return true;
	}
	if (options->show_secrets)
		output_info(in, "secrets are not shown in tabular format");
	if (json_object_size(options->client ? ours : theirs) == 0)
		output_printf(in, "No credentials from %s to display.\n",
			      options->client ? "this client" : "any controller");
	print_credentials(in, "Controller", theirs);
	print_credentials(in, "Client", ours);
	return true;
}

#define OPTION(member) AT(struct cloud_options, member)

static const struct flag put_flags[] = {
	CLIENT_FLAG,
	{ "file", 'f', "A YAML file of credentials", OPTION(file) },
	{ "region", 0, "Make this the cloud's default region", OPTION(region) },
	{ "force", 0, "Skip checks against the cloud; none is made", OPTION(force) },
	{ 0 },
};

static const struct flag remove_flags[] = {
	CLIENT_FLAG,
	{ "force", 0, "Remove it from the controller even if models use it", OPTION(force) },
	{ 0 },
};

static const struct flag list_flags[] = {
	CLIENT_FLAG,
	{ "show-secrets", 0, "Include secrets in JSON and YAML", OPTION(show_secrets) },
	{ 0 },
};

const struct command cmd_add_credential = {
	.name = "add-credential",
	.usage = "<cloud>",
	.summary = "Add a cloud's credentials to this client or to a controller.",
	.help = "The file has the form of credentials.yaml:\n"
		"\n"
		"    credentials:\n"
		"      rack:\n"
		"        mine:\n"
		"          auth-type: certificate\n"
		"          client-cert: ~/.config/lxc/client.crt\n"
		"          client-key: ~/.config/lxc/client.key\n"
		"          server-cert: ~/.config/lxc/servercerts/rack.crt\n"
		"\n"
		"For LXD and Incus, the auth-type interactive with a trust-token has a new\n"
		"certificate trusted, and stores that.\n"
		"MAAS takes the auth-type oauth1, and its API key as maas-oauth.\n"
		"\n"
		"Examples:\n"
		"    geas add-credential rack -f credentials.yaml --client --controller prod\n",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_CONTROLLER,
	OPTIONS(struct cloud_options, put_flags),
	.run = add_credential,
};

const struct command cmd_update_credential = {
	.name = "update-credential",
	.aliases = "update-credentials",
	.usage = "[<cloud> [<credential>]]",
	.summary = "Replace credentials.",
	.help = "Without a file, the controller gets this client's. Whatever was failing on the\n"
		"cloud is tried again at once.\n",
	.max_args = 2,
	.shared = WITH_CONTROLLER,
	OPTIONS(struct cloud_options, put_flags),
	.run = update_credential,
};

const struct command cmd_remove_credential = {
	.name = "remove-credential",
	.usage = "<cloud> <credential>",
	.summary = "Remove a credential from this client or from a controller.",
	.help = "After --force, the models that used it can neither make nor destroy machines\n"
		"until one of the same name is added.\n",
	.min_args = 2,
	.max_args = 2,
	.shared = WITH_CONTROLLER,
	OPTIONS(struct cloud_options, remove_flags),
	.run = remove_credential,
};

const struct command cmd_credentials = {
	.name = "credentials",
	.aliases = "list-credentials",
	.usage = "[<cloud>]",
	.summary = "List the credentials of this client and of the current controller.",
	.help = "A star marks a cloud's default.",
	.max_args = 1,
	.shared = WITH_CONTROLLER,
	.formats = "tabular json yaml",
	OPTIONS(struct cloud_options, list_flags),
	.run = list_credentials,
};
