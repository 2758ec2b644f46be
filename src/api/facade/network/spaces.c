/* The Spaces facade, and the method that binds an application's endpoints to them. */

#include "api/facade/application/application.h"
#include "api/rpc/facades.h"
#include "api/view/network.h"
#include "model/app/application.h"
#include "model/network/binding.h"
#include "model/network/discovery.h"
#include "model/network/space_changes.h"
#include "model/network/subnet.h"

/* Juju takes `public` too, and does nothing with it. */
STATIC_DOCUMENT(create_params, ("space-tag", TEXT, tag, REQUIRED), ("cidrs", STRINGS, cidrs),
		("provider-id", TEXT, provider_id, UNBUILT));

static bool create_space(struct call *c, struct err *e)
{
	const struct create_params *p = c->params;
	const char *name = space_untag(p->tag, e);

	if (!name || !space_add(c->tx, c->model, name, p->cidrs, e))
		return false;

	/* A cloud that makes subnets gives one to a space that names none. */
	const char *picked = sql_text(c->tx, "SELECT cidr FROM subnet WHERE space_id = ?",
				      row_id(space_lookup(c->tx, call_model_id(c), name)));
	if (p->cidrs.count == 0)
		json_put_nonempty(c->result, "cidr", picked);
	return true;
}

static bool list_spaces(struct call *c, struct err *e)
{
	if (!discovery_await(c->tx, call_model_id(c), e))
		return false;
	SQL_EACH (space, c->tx, "SELECT * FROM space WHERE model_id = ? ORDER BY number",
		  call_model_id(c))
		json_push(json_child_array(c->result, "results"), view_space(c->tx, space));
	return true;
}

static bool show_space(struct call *c, struct err *e)
{
	const char *name = space_untag(call_tag(c), e);

	if (!name || !discovery_await(c->tx, call_model_id(c), e))
		return false;

	const struct row *space = space_find(c->tx, call_model_id(c), name, e);
	if (!space)
		return err_wrap(e, "fetching space \"%s\"", call_tag(c));
	json_put(c->result, "space", view_space(c->tx, space));
	json_put(c->result, "applications", json_from_strings(space_applications(c->tx, space)));
	/* An address that no subnet holds is in alpha. */
	json_put_int(c->result, "machine-count",
		     sql_int(c->tx,
			     "SELECT count(DISTINCT machine_id) FROM address"
			     " LEFT JOIN subnet ON subnet.id = subnet_id"
			     " WHERE address.model_id = ? AND usable AND coalesce(space_id = ?, ?)",
			     call_model_id(c), row_id(space), space_is_alpha(space)));
	return true;
}

STATIC_DOCUMENT(rename_params, ("from-space-tag", TEXT, from, REQUIRED),
		("to-space-tag", TEXT, to, REQUIRED));

static bool rename_space(struct call *c, struct err *e)
{
	const struct rename_params *p = c->params;
	const char *from = space_untag(p->from, e);
	const char *to = from ? space_untag(p->to, e) : NULL;

	return to && space_rename(c->tx, c->model, from, to, e);
}

static void list_applications(struct call *c, const char *key, struct strings names)
{
	STRINGS_EACH (name, names)
		json_push(json_child_array(c->result, key),
			  json_pack("{s:s}", "tag", tag_format(c->arena, TAG_APPLICATION, name)));
}

/* Juju's result has no place for two of the users, and an empty one means that the space has gone.
 */
static bool list_users(struct call *c, const char *space, struct space_users users, struct err *e)
{
	list_applications(c, "bindings", users.bound);
	list_applications(c, "constraints", users.constrained);
	if (users.model_constrained)
		json_push(json_child_array(c->result, "constraints"),
			  json_pack("{s:s}", "tag",
				    tag_format(c->arena, TAG_MODEL, row_text(c->model, "uuid"))));

	bool is_understood = json_object_size(c->result) || c->dry_run;
	list_applications(c, "exposures", users.exposed);
	if (users.is_default)
		json_put_bool(c->result, DEFAULT_SPACE_KEY, true);
	if (is_understood)
		return true;
	if (users.is_default)
		return err_set(e, ERR_REFUSED,
			       "\"%s\" is the model's " DEFAULT_SPACE_KEY
			       "; use --force to remove it",
			       space);
	return err_set(e, ERR_REFUSED, "\"%s\" has access to: %s; use --force to remove it", space,
		       strings_join(c->arena, users.exposed, ", "));
}

STATIC_DOCUMENT(remove_params, ("space", OBJECT, entity, REQUIRED), ("force", BOOL, force));

static bool remove_space(struct call *c, struct err *e)
{
	const struct remove_params *p = c->params;
	const char *name = space_untag(json_string_value(fields_lookup(p->entity, "tag")), e);
	const struct row *space = name ? space_find_removable(c->tx, c->model, name, e) : NULL;

	if (!space)
		return false;

	struct space_users users = space_users(c->tx, space);
	if (!p->force && space_users_any(users))
		return list_users(c, name, users, e);
	return space_remove(c->tx, space, e);
}

STATIC_DOCUMENT(move_params, ("space-tag", TEXT, tag, REQUIRED), ("subnets", STRINGS, subnets),
		("force", BOOL, force));

static const struct row *find_subnet(struct call *c, const char *tag, struct err *e)
{
	const char *id = str_after(tag, SUBNET_TAG_PREFIX);
	int64_t number = 0;

	if (!id || !str_to_int(id, &number))
		return err_null(e, ERR_REFUSED, "\"%s\" is not a valid subnet tag", tag);
	return subnet_lookup_number(c->tx, call_model_id(c), number)
		       ?: err_null(e, ERR_NOT_FOUND, "subnet \"%s\" not found", id);
}

static bool move_subnets(struct call *c, struct err *e)
{
	const struct move_params *p = c->params;
	const char *name = space_untag(p->tag, e);
	struct rows subnets = { 0 };

	if (!name || !discovery_await(c->tx, call_model_id(c), e))
		return false;
	STRINGS_EACH (tag, p->subnets) {
		const struct row *subnet = find_subnet(c, tag, e);

		if (!subnet)
			return false;
		ARENA_PUSH(c->arena, subnets.items, subnets.count, subnet);
		json_push(json_child_array(c->result, "moved-subnets"),
			  json_pack("{s:s, s:s+, s:s}", "subnet", tag, "old-space",
				    SPACE_TAG_PREFIX, row_text(subnet, "space"), "cidr",
				    row_text(subnet, "cidr")));
	}
	json_put_text(c->result, "new-space", p->tag);
	return space_take_subnets(c->tx, c->model, name, subnets, p->force, e);
}

/* A call cannot both change the model and wait. Whatever then names a space waits instead. */
static bool reload_spaces(struct call *c, struct err *e)
{
	return discovery_request(c->tx, c->model, e);
}

static bool wait_until_reloaded(struct call *c, struct err *e)
{
	return discovery_await_latest(c->tx, call_model_id(c), e);
}

/* call_change_application reads `force`. */
STATIC_DOCUMENT(binding_params, ("application-tag", TEXT, tag, REQUIRED),
		("bindings", OBJECT, bindings), ("force", BOOL, force));

static bool merge_bindings(struct call *c, struct err *e)
{
	const struct binding_params *p = c->params;
	const struct row *application =
		entity_if_alive(call_find_application(c, p->tag, e), KIND_APPLICATION, e);
	if (!application)
		return false;

	struct edition draft = edition_draft(c->tx, application, row_text(c->user, "name"));
	if (edition_rebind(c->tx, call_model_id(c), &draft, p->bindings, e) &&
	    call_change_application(c, application, &draft, e))
		return true;
	return e->code != ERR_WAIT && err_wrap(e, "merging application bindings");
}

const struct method space_methods[] = {
	{ "Spaces", "CreateSpaces", ACCESS_ADMIN, create_space, PARAMS_OF(create_params),
	  .items = "spaces" },
	{ "Spaces", "ListSpaces", ACCESS_READ, list_spaces },
	{ "Spaces", "MoveSubnets", ACCESS_ADMIN, move_subnets, PARAMS_OF(move_params),
	  .items = "args" },
	{ "Spaces", "ReloadSpaces", ACCESS_WRITE, reload_spaces },
	{ "Spaces", "RemoveSpace", ACCESS_ADMIN, remove_space, PARAMS_OF(remove_params),
	  .items = "space-param" },
	{ "Spaces", "RenameSpace", ACCESS_ADMIN, rename_space, PARAMS_OF(rename_params),
	  .items = "changes" },
	{ "Spaces", "ShowSpace", ACCESS_READ, show_space, ENTITIES },
	{ "Geas", "WaitSpacesReloaded", ACCESS_READ, wait_until_reloaded },
	{ "Application", "MergeBindings", ACCESS_WRITE, merge_bindings, PARAMS_OF(binding_params),
	  .items = "args" },
	{ 0 },
};
