#include "cloud.h"

#include "cloud/owned.h"
#include "cloud/type.h"
#include "machine.h"
#include "networks.h"

/* What its type declares, though a real local cloud finishes nothing late. */
#define CREATE_LIFETIME (5 * MINUTE)

static struct cloud *cloud_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct cloud, provider);
}

static struct server *add_server(struct cloud *cloud, const char *id, struct mark mark)
{
	struct arena *a = &cloud->sim->arena;
	struct server *server = arena_alloc(a, sizeof *server);
	size_t number = cloud->count + 1;
	server->instance = (struct instance){
		.id = id ? id : arena_printf(a, "i-%zu", number),
		.mark = { arena_strdup(a, mark.controller_uuid), arena_strdup(a, mark.model_uuid),
			  arena_strdup(a, mark.token) },
		.hostname = arena_printf(a, "host-%zu", number),
		.address = arena_printf(a, "10.200.%zu.%zu", number / 250, 1 + number % 250),
		/* A decision that rested on hardware would differ from one schedule to the next. */
		.hardware = dice_one_in(&cloud->sim->dice, 2) ? "arch=amd64 cores=2 mem=2048M"
							      : "arch=amd64 cores=64 mem=65536M",
	};
	ARENA_PUSH(a, cloud->servers, cloud->count, server);
	return server;
}

/* Its mark is empty, or differs from one of ours in just one part. */
static void add_stranger(struct cloud *cloud, const char *id, struct mark like)
{
	const char **parts[] = { &like.controller_uuid, &like.model_uuid, &like.token };
	*DICE_PICK(&cloud->sim->dice, parts) = "somebody else's";
	struct server *server = add_server(
		cloud, id, dice_one_in(&cloud->sim->dice, 4) ? (struct mark){ 0 } : like);
	TRACE(cloud->sim, "FAULT", "a stranger makes %s", server->instance.id);
}

bool cloud_add_stranger(struct sim *sim)
{
	struct cloud *cloud = sim->cloud;
	if (cloud->count == 0)
		return false;
	const struct server *model = cloud->servers[dice_below(&sim->dice, cloud->count)];
	if (model->machine)
		add_stranger(cloud, NULL, model->instance.mark);
	return model->machine != NULL;
}

static struct server *find_server(struct cloud *cloud, const char *id)
{
	for (size_t i = 0; i < cloud->count; i++)
		if (!cloud->servers[i]->gone && str_eq(cloud->servers[i]->instance.id, id))
			return cloud->servers[i];
	return NULL;
}

static struct server *server_of(struct cloud *cloud, const char *model_uuid, const char *name)
{
	for (size_t i = 0; i < cloud->count; i++) {
		struct server *server = cloud->servers[i];
		if (!server->gone && server->machine && str_eq(server->machine_name, name) &&
		    str_eq(server->model_uuid, model_uuid))
			return server;
	}
	return NULL;
}

struct machine *cloud_machine(struct sim *sim, const char *model_uuid, const char *name)
{
	struct server *server = server_of(sim->cloud, model_uuid, name);
	return server ? server->machine : NULL;
}

static bool reachable(struct sim *sim, enum fault_kind fault, struct err *e)
{
	return !sim_fault(sim, fault) || err_set(e, ERR_UNREACHABLE, "the cloud did not answer");
}

static struct server *add_ours(struct cloud *cloud, const struct instance_request *request)
{
	struct server *server = add_server(cloud, NULL, request->mark);
	server->ours = true;
	server->model_uuid = arena_strdup(&cloud->sim->arena, request->agent.model_uuid);
	server->machine_name = arena_strdup(&cloud->sim->arena, request->agent.machine);
	TRACE(cloud->sim, "cloud", "makes %s for machine %s", server->instance.id,
	      server->machine_name);
	return server;
}

static void late_create_lands(struct sim *sim, const struct event *event)
{
	add_ours(sim->cloud, event->subject);
}

/* A restored backup may have no record of the token, and nothing could then sweep it. */
bool cloud_create_late(struct sim *sim, const struct instance_request *request)
{
	struct arena *a = &sim->arena;
	if (sim->schedule.backup_odds || !sim_fault(sim, FAULT_CLOUD_FINISHES_LATE))
		return false;

	struct instance_request *copy = arena_alloc(a, sizeof *copy);
	copy->mark = (struct mark){ arena_strdup(a, request->mark.controller_uuid),
				    arena_strdup(a, request->mark.model_uuid),
				    arena_strdup(a, request->mark.token) };
	copy->agent.model_uuid = copy->mark.model_uuid;
	copy->agent.machine = arena_strdup(a, request->agent.machine);
	/* Half land at the last moment, when a search that was too early would end them. */
	sim_after(sim, min_i64(dice_below(&sim->dice, 2 * CREATE_LIFETIME), CREATE_LIFETIME - 1),
		  (struct event){ .happen = late_create_lands, .subject = copy });
	return true;
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's --wrap chooses these names. */
const struct cloud_type *__real_cloud_type_get(const char *name);
const struct cloud_type *__wrap_cloud_type_get(const char *name);

const struct cloud_type *__wrap_cloud_type_get(const char *name)
{
	static struct cloud_type ours[2];
	const struct cloud_type *type = __real_cloud_type_get(name);

	if (!type->is_local)
		return type;
	ours[type->shares_host] = *type;
	ours[type->shares_host].create_lifetime = CREATE_LIFETIME;
	return &ours[type->shares_host];
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	struct cloud *cloud = cloud_of(provider);
	struct sim *sim = cloud->sim;
	const struct agent_identity *agent = &request->agent;
	if (!cloud->call_is_late &&
	    QUERY(sim, a, "SELECT id FROM cloud_resource WHERE token = ?", request->mark.token)
			    .count == 0)
		violation(sim, "instances", "machine %s was created with no intent stored",
			  agent->machine);
	if (!reachable(sim, FAULT_CLOUD_ERROR, e))
		return false;
	/* Commands about spaces do not wait for a machine that needs a person. */
	if (!sim->has_spaces && sim_fault(sim, FAULT_CLOUD_REFUSES))
		return err_set(e, ERR_NOT_VALID, "the cloud has no such image");

	struct server *server = server_of(cloud, agent->model_uuid, agent->machine);
	if (server && !str_eq(server->instance.mark.token, request->mark.token))
		violation(sim, "instances", "machine %s got a second instance", agent->machine);
	if (!server) {
		server = add_ours(cloud, request);
		server->machine = machine_new(sim, agent, request->binary);
		networks_connect(server->machine, server, request->spaces);
	} else if (cloud->call_is_late ? dice_one_in(&sim->dice, 2)
				       : sim_fault(sim, FAULT_CLOUD_DOUBLES)) {
		struct server *second = add_ours(cloud, request);
		server = cloud->call_is_late ? second : server;
	}
	*made = server->instance;
	return reachable(sim, FAULT_CLOUD_REPLY_LOST, e);
}

static bool find(struct provider *provider, struct arena *a, const struct mark *mark,
		 struct instances *found, struct err *e)
{
	struct cloud *cloud = cloud_of(provider);
	bool all = sim_fault(cloud->sim, FAULT_CLOUD_LISTS_ALL);
	for (size_t i = 0; i < cloud->count; i++) {
		const struct server *server = cloud->servers[i];
		if (!server->gone &&
		    (str_eq(server->instance.mark.token, mark->token) || (all && !server->ours)))
			ARENA_PUSH(a, found->items, found->count, server->instance);
	}
	return reachable(cloud->sim, FAULT_CLOUD_ERROR, e);
}

static bool inspect(struct provider *provider, UNUSED struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	struct cloud *cloud = cloud_of(provider);
	const struct server *server = find_server(cloud, id);
	/* Each stranger is another chance to fail, and a job must be able to get through. */
	if ((!server || server->ours) && !reachable(cloud->sim, FAULT_CLOUD_ERROR, e))
		return false;
	if (!server)
		return err_set(e, ERR_NOT_FOUND, "instance %s not found", id);
	*seen = server->instance;
	return true;
}

static bool is_wanted(struct sim *sim, const struct server *server)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return QUERY(sim, &a,
		     "SELECT 1 FROM machine JOIN model ON model.id = model_id"
		     " WHERE uuid = ? AND machine.name = ? AND machine.life = 'alive'",
		     server->model_uuid, server->machine_name)
		       .count > 0;
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	struct cloud *cloud = cloud_of(provider);
	struct sim *sim = cloud->sim;
	struct server *server = find_server(cloud, owned_id(proof));
	if (!server)
		return true;
	if (!server->ours)
		violation(sim, "strangers", "%s was destroyed, and was not ours", owned_id(proof));
	else if (server->machine && is_wanted(sim, server))
		violation(sim, "instances", "the instance of live machine %s was destroyed",
			  server->machine_name);
	if (sim->violated)
		return true;
	if (!reachable(sim, FAULT_CLOUD_ERROR, e))
		return false;

	TRACE(sim, "cloud", "destroys %s, of machine %s", owned_id(proof), server->machine_name);
	server->gone = true;
	if (server->machine)
		machine_destroy(server->machine);
	if (sim_fault(sim, FAULT_ID_REUSED))
		add_stranger(cloud, server->instance.id, server->instance.mark);
	return reachable(sim, FAULT_CLOUD_REPLY_LOST, e);
}

static const struct provider_ops ops = {
	.create = create,
	.find = find,
	.inspect = inspect,
	.destroy = destroy,
};

void cloud_create(struct sim *sim)
{
	sim->cloud = arena_alloc(&sim->arena, sizeof *sim->cloud);
	*sim->cloud = (struct cloud){ .provider = { &ops }, .sim = sim };
}

void cloud_destroy(struct sim *sim)
{
	for (size_t i = 0; i < sim->cloud->count; i++) {
		struct server *server = sim->cloud->servers[i];
		if (server->machine && !server->gone)
			machine_destroy(server->machine);
	}
}
