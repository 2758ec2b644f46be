/* MAAS behind the interface that every cloud offers. */

#include "cloud/install.h"
#include "cloud/maas/device.h"
#include "cloud/maas/maas.h"
#include "cloud/maas/network.h"
#include "cloud/maas/node.h"
#include "cloud/owned.h"
#include "spec/os_base.h"

struct maas_provider {
	struct provider provider;
	struct maas_devices devices;
	struct maas_account account;
};

static const struct maas_account *account_of(struct provider *provider)
{
	return &CONTAINER_OF(provider, struct maas_provider, provider)->account;
}

static bool connect_to(struct provider *provider, struct arena *a, struct maas *m, struct err *e)
{
	return maas_connect(a, account_of(provider), m, e);
}

/* Sets *node to NULL if it turns out not to have our agent name. */
static bool complete_mark(struct maas *m, const struct mark *mark, const json_t **node,
			  struct err *e)
{
	if (!node_awaits_mark(*node))
		return true;
	if (!node_test_name(m, node_id(*node), mark, node, e))
		return false;
	if (!*node || !node_awaits_mark(*node))
		return true;
	*node = node_write_mark(m, node_id(*node), mark, e);
	return *node != NULL;
}

/* After a lost reply or a crash, the agent name is all that leads to a node. */
static const json_t *find_nodes(struct maas *m, const struct mark *mark, struct err *e)
{
	const char *name = node_agent_name(m->arena, mark);
	const json_t *listed = maas_list(m, "machines/", MAAS_FORM({ "agent_name", name }), e);
	json_t *found = json_keep(m->arena, json_array());

	JSON_EACH (item, listed) {
		const json_t *node = item;

		if (!complete_mark(m, mark, &node, e))
			return NULL;

		struct mark claimed = node_describe(m, node).mark;
		if (mark_matches(mark, &claimed))
			json_array_append(found, (json_t *)node);
	}
	return listed ? found : NULL;
}

/* The node of an earlier try, the furthest on if there are several; or else a new one. */
static const json_t *take_node(struct provider *provider, struct maas *m,
			       const struct instance_request *request, struct err *e)
{
	const json_t *found = find_nodes(m, &request->mark, e);

	if (!found)
		return NULL;
	JSON_EACH (node, found)
		if (!node_is(node, NODE_ALLOCATED))
			return node;
	if (json_array_size(found))
		return json_array_get(found, 0);

	const json_t *node = maas_allocate(m, request, &provider->asked_for_instance, e);
	if (!node || !complete_mark(m, &request->mark, &node, e))
		return NULL;
	if (!node)
		err_set(e, ERR_TRY_AGAIN, "the node that MAAS allocated was taken from us");
	return node;
}

static const char *image_for(struct arena *a, const struct instance_request *request, struct err *e)
{
	const char *named = str_or(json_get_text(request->constraints, "image-id"),
				   json_get_text(request->model_config, "maas-image"));
	const char *series = base_to_series(request->base);

	if (!str_empty(named))
		return named;
	if (!series)
		return err_null(e, ERR_NOT_VALID, "no MAAS image is known for %s; set maas-image",
				request->base);
	if (str_after(request->base, "ubuntu@"))
		return series;
	return arena_printf(a, "%.*s/%s", (int)strcspn(request->base, "@"), request->base, series);
}

struct deployment {
	const char *image, *user_data;
};

/*
 * Deploying wipes a disk, so it takes the proof. The agent name matters if the node has been
 * released since: MAAS then allocates it again.
 */
static const json_t *deploy(struct maas *m, const struct owned *proof,
			    const struct deployment *deployment, struct err *e)
{
	struct arena *a = m->arena;
	const char *data = base64_encode(a, deployment->user_data, strlen(deployment->user_data));

	return maas_change(m, "POST", maas_path(m, "machines", owned_id(proof), "?op=deploy"),
			   MAAS_FORM({ "agent_name", node_agent_name(a, owned_mark(proof)) },
				     { "distro_series", deployment->image }, { "user_data", data }),
			   e);
}

static bool try_create(struct provider *provider, struct maas *m,
		       const struct instance_request *request, const struct deployment *deployment,
		       struct instance *made, struct err *e)
{
	const struct mark *mark = &request->mark;
	const json_t *node = take_node(provider, m, request, e);
	if (!node)
		return false;

	const char *id = node_id(node);
	if (!node_is(node, NODE_ALLOCATED))
		return inspect_owned(m->arena, provider, id, mark, made, e);

	const struct owned *proof = prove_owned(m->arena, provider, id, mark, e);
	node = proof ? deploy(m, proof, deployment, e) : NULL;
	if (node && complete_mark(m, mark, &node, e))
		return inspect_owned(m->arena, provider, id, mark, made, e);

	/* Nobody will try again, so the node must not stay allocated. */
	struct err cleanup = { 0 };
	if (e->code == ERR_NOT_VALID && !destroy_if_owned(provider, id, mark, &cleanup))
		err_set(e, ERR_TRY_AGAIN, "%s; %s", e->msg, cleanup.msg);
	return err_wrap(e, "deploying %s on node %s", deployment->image, id);
}

/* Then we cannot tell what its nodes can reach. */
static bool is_on_loopback(struct arena *a, struct provider *provider)
{
	struct url url;

	return url_parse(a, account_of(provider)->api, &url, &(struct err){ 0 }) &&
	       str_after(url.host, "127.");
}

/* Returns once the deployment has begun, which may then take half an hour. */
static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	struct deployment deployment = { .image = image_for(a, request, e) };
	struct maas m;

	/* Otherwise the mistake would show only after the deployment. */
	if (!is_on_loopback(a, provider) && !install_check_reachable(request, e))
		return false;
	deployment.user_data = deployment.image ? install_user_data(a, request, e) : NULL;
	if (!deployment.user_data || !connect_to(provider, a, &m, e) || !maas_check_version(&m, e))
		return false;
	while (!try_create(provider, &m, request, &deployment, made, e))
		if (!maas_pause(&m))
			return false;
	return true;
}

static bool describe_all(const struct maas *m, const json_t *nodes, struct instances *found)
{
	*found = (struct instances){ 0 };
	JSON_EACH (node, nodes)
		if (!str_empty(json_get_text(node, "owner")))
			ARENA_PUSH(m->arena, found->items, found->count, node_describe(m, node));
	return nodes != NULL;
}

static bool find(struct provider *provider, struct arena *a, const struct mark *mark,
		 struct instances *found, struct err *e)
{
	struct maas m;

	return connect_to(provider, a, &m, e) && describe_all(&m, find_nodes(&m, mark, e), found);
}

/* A node that nobody holds is no instance. */
static bool list(struct provider *provider, struct arena *a, struct instances *found, struct err *e)
{
	struct maas m;

	return connect_to(provider, a, &m, e) &&
	       describe_all(&m, maas_list(&m, "machines/", (struct query){ 0 }, e), found);
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	struct maas m;

	return connect_to(provider, a, &m, e) && node_inspect(&m, id, seen, e);
}

static bool subnets(struct provider *provider, struct arena *a, const json_t *model_config UNUSED,
		    struct subnets *found, struct err *e)
{
	struct maas m;

	return connect_to(provider, a, &m, e) && maas_subnets(&m, found, e);
}

typedef const json_t *proven_change(struct maas *, const struct owned *, struct err *);

/* Nothing is sent between a proof and its change, and each retry has a proof of its own. */
static bool change_proven(struct provider *provider, const struct owned *proof,
			  proven_change *change, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct maas m = { &a, account_of(provider) };

	while (!change(&m, proof, e)) {
		if (!maas_pause(&m))
			return false;
		proof = prove_owned(&a, provider, owned_id(proof), owned_mark(proof), e);
		if (!proof)
			return e->code == ERR_NOT_FOUND;
	}
	return true;
}

/* One at a time: in the bulk form, one node that cannot be released stops them all. */
static const json_t *release(struct maas *m, const struct owned *proof, struct err *e)
{
	return maas_change(m, "POST", maas_path(m, "machines", owned_id(proof), "?op=release"),
			   MAAS_FORM({ "comment", "Released by Geas" }), e);
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	return change_proven(provider, proof, release, e);
}

static const json_t *power_on(struct maas *m, const struct owned *proof, struct err *e)
{
	return maas_change(m, "POST", maas_path(m, "machines", owned_id(proof), "?op=power_on"),
			   MAAS_FORM({ "comment", "Started by Geas" }), e);
}

static bool start(struct provider *provider, const struct owned *proof, struct err *e)
{
	/* A node that has gone meanwhile is not on. */
	return change_proven(provider, proof, power_on, e) && e->code != ERR_NOT_FOUND;
}

static bool disown(struct provider *provider, const struct owned *proof, struct err *e)
{
	return change_proven(provider, proof, node_erase_mark, e);
}

struct provider *maas_provider(struct arena *a, const struct cloud_spec *cloud, struct err *e)
{
	static const struct provider_ops ops = {
		.create = create,
		.find = find,
		.inspect = inspect,
		.destroy = destroy,
		.list = list,
		.subnets = subnets,
		.start = start,
		.disown = disown,
	};
	struct maas_provider *maas = arena_alloc(a, sizeof *maas);

	maas->provider = (struct provider){ &ops, .devices = &maas->devices.provider };
	maas->devices = (struct maas_devices){ { &maas_device_ops }, &maas->account };
	return maas_account_read(a, cloud, &maas->account, e) ? &maas->provider : NULL;
}
