#include "cloud/maas/node.h"

#include "cloud/maas/network.h"
#include "cloud/owned.h"
#include "net/http.h"

#define CONTROLLER_KEY "juju-controller-uuid"
#define MODEL_KEY "juju-model-uuid"
#define TOKEN_KEY "geas-token"
/* An agent name cannot be taken off, so this tells a kept node from a half-made one. */
#define GIVEN_UP_KEY "geas-given-up"
#define ANNOTATE "?op=set_workload_annotations"

const char *node_id(const json_t *node)
{
	return json_get_text(node, "system_id");
}

const char *node_zone(const json_t *node)
{
	return json_get_text(json_object_get(node, "zone"), "name");
}

bool node_is(const json_t *node, enum node_status status)
{
	return json_get_int(node, "status") == status;
}

const char *node_agent_name(struct arena *a, const struct mark *mark)
{
	if (!mark_matches(mark, mark))
		return NULL;
	return arena_printf(a, "geas:%s:%s:%s", mark->controller_uuid, mark->model_uuid,
			    mark->token);
}

static const char *annotation(const json_t *node, const char *key)
{
	const json_t *data = json_object_get(node, "workload_annotations");

	return json_get_text(data ? data : json_object_get(node, "owner_data"), key);
}

static bool held_by_us(const struct maas *m, const json_t *node)
{
	return str_eq(json_get_text(node, "owner"), m->user) && !node_is(node, NODE_RELEASING) &&
	       !node_is(node, NODE_DISK_ERASING);
}

static enum instance_power power(const json_t *node)
{
	if (node_is(node, NODE_ALLOCATED) || node_is(node, NODE_DEPLOYING))
		return INSTANCE_STARTING;
	if (node_is(node, NODE_FAILED_DEPLOYMENT))
		return INSTANCE_FAILED;
	if (node_is(node, NODE_DEPLOYED) && !str_eq(json_get_text(node, "power_state"), "off"))
		return INSTANCE_RUNNING;
	return INSTANCE_STOPPED;
}

static const char *message(struct arena *a, const json_t *node)
{
	const char *status = json_get_or(node, "status_name", "");
	const char *detail = json_get_text(node, "status_message");

	if (node_is(node, NODE_DEPLOYED))
		return NULL;
	if (str_empty(detail) || str_eq(detail, status))
		return status;
	return arena_printf(a, "%s: %s", status, detail);
}

static const char *hardware(struct arena *a, const json_t *node)
{
	const char *arch = json_get_or(node, "architecture", "");
	const char *zone = node_zone(node);
	struct strings tags = json_to_strings(a, json_object_get(node, "tag_names"));
	SCOPED(buf_free) struct buf text = { 0 };

	buf_printf(&text, "arch=%.*s cores=%lld mem=%lldM", (int)strcspn(arch, "/"), arch,
		   (long long)json_get_int(node, "cpu_count"),
		   (long long)json_get_int(node, "memory"));
	if (tags.count)
		buf_printf(&text, " tags=%s", strings_join(a, tags, ","));
	if (!str_empty(zone))
		buf_printf(&text, " availability-zone=%s", zone);
	return buf_finish(&text, a);
}

struct instance node_describe(const struct maas *m, const json_t *node)
{
	struct strings addresses = node_addresses(m->arena, node);
	struct instance instance = {
		.id = node_id(node),
		.power = power(node),
		.message = message(m->arena, node),
		.hostname = json_get_text(node, "hostname"),
		.address = addresses.count ? addresses.items[0] : NULL,
		.addresses = addresses,
		.hardware = hardware(m->arena, node),
	};

	if (held_by_us(m, node))
		instance.mark =
			(struct mark){ annotation(node, CONTROLLER_KEY),
				       annotation(node, MODEL_KEY), annotation(node, TOKEN_KEY) };
	return instance;
}

/*
 * Exactly one of the two listings must hold the node. A proxy that drops the filter puts it in
 * both, and a listing that is cut short puts it in neither. The one that we act on is read last.
 */
bool node_test_name(struct maas *m, const char *id, const struct mark *mark, const json_t **node,
		    struct err *e)
{
	const char *name = node_agent_name(m->arena, mark);
	const json_t *without =
		maas_list(m, "machines/", MAAS_FORM({ "id", id }, { "not_agent_name", name }), e);
	const json_t *with = without ? maas_list(m, "machines/",
						 MAAS_FORM({ "id", id }, { "agent_name", name }), e)
				     : NULL;
	if (!with)
		return false;

	const json_t *listed = json_array_get(json_array_size(with) ? with : without, 0);
	if (json_array_size(with) + json_array_size(without) != 1 || !str_eq(node_id(listed), id))
		return err_set(e, ERR_TRY_AGAIN,
			       "MAAS's listings of node %s contradict each other, so they prove"
			       " nothing",
			       id);
	*node = json_array_size(with) && held_by_us(m, listed) ? listed : NULL;
	return true;
}

bool node_inspect(struct maas *m, const char *id, struct instance *seen, struct err *e)
{
	/* A listing that lacks the node would not show that it has gone. */
	const json_t *read = maas_read(m, maas_path(m, "machines", id, ""), (struct query){ 0 }, e);
	const json_t *named = NULL;

	if (m->status == HTTP_NOT_FOUND)
		return err_set(e, ERR_NOT_FOUND, "MAAS has no node %s", id);
	if (!read && m->status != HTTP_FORBIDDEN)
		return false;
	if (read && !str_eq(node_id(read), id))
		return err_set(e, ERR_TRY_AGAIN, "MAAS's reply is not about node %s", id);

	struct mark claimed = node_describe(m, read).mark;
	if (mark_matches(&claimed, &claimed) && !node_test_name(m, id, &claimed, &named, e))
		return false;
	*seen = node_describe(m, named ? named : read);
	seen->id = id;
	if (!mark_matches(&claimed, &seen->mark) || !named)
		seen->mark = (struct mark){ 0 };
	return true;
}

bool node_awaits_mark(const json_t *node)
{
	return power(node) == INSTANCE_STARTING && !annotation(node, CONTROLLER_KEY) &&
	       !annotation(node, TOKEN_KEY) && !annotation(node, GIVEN_UP_KEY);
}

const json_t *node_write_mark(struct maas *m, const char *id, const struct mark *mark,
			      struct err *e)
{
	return maas_change(m, "POST", maas_path(m, "machines", id, ANNOTATE),
			   MAAS_FORM({ CONTROLLER_KEY, mark->controller_uuid },
				     { MODEL_KEY, mark->model_uuid }, { TOKEN_KEY, mark->token }),
			   e);
}

const json_t *node_erase_mark(struct maas *m, const struct owned *proof, struct err *e)
{
	return maas_change(m, "POST", maas_path(m, "machines", owned_id(proof), ANNOTATE),
			   MAAS_FORM({ CONTROLLER_KEY, "" }, { MODEL_KEY, "" }, { TOKEN_KEY, "" },
				     { GIVEN_UP_KEY, "true" }),
			   e);
}
