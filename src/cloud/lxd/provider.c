/* LXD instances behind the interface that every cloud offers. */

#include "base/retry.h"
#include "cloud/lxd/client.h"
#include "cloud/owned.h"
#include "spec/executable.h"
#include "spec/os_base.h"

#define STATUS_STOPPED 102
#define STATUS_RUNNING 103
#define BOOT_TIMEOUT (5 * MINUTE)
#define BUSY_TIMEOUT (5 * MINUTE)

static const struct lxd *lxd_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct lxd, instances);
}

static char *state_path(struct arena *a, const char *id)
{
	return arena_printf(a, "%s/state", lxd_path(a, "instances", id));
}

static char *hardware_of(struct arena *a, const json_t *instance)
{
	const json_t *config = json_object_get(instance, "expanded_config");
	const char *memory = json_get_or(config, "limits.memory", "");
	const char *member = lxd_member_of(instance);
	SCOPED(buf_free) struct buf text = { 0 };
	int64_t cores = 0;

	buf_printf(&text, "arch=%s",
		   architecture_from_kernel(json_get_or(instance, "architecture", "")));
	if (str_to_int(json_get_or(config, "limits.cpu", ""), &cores))
		buf_printf(&text, " cores=%lld", (long long)cores);
	if (str_ends_with(memory, "MiB") || str_ends_with(memory, "GiB"))
		buf_printf(&text, " mem=%.*s", (int)(strlen(memory) - strlen("iB")), memory);
	if (member)
		buf_printf(&text, " availability-zone=%s", member);
	buf_printf(&text, " virt-type=%s", json_get_or(instance, "type", "container"));
	return buf_finish(&text, a);
}

static struct instance describe(struct arena *a, const json_t *instance)
{
	const char *release = json_get_or(json_object_get(instance, "config"), "image.release", "");

	return (struct instance){
		.id = json_get_or(instance, "name", ""),
		.mark = lxd_read_mark(instance),
		.power = json_get_int(instance, "status_code") == STATUS_RUNNING ? INSTANCE_RUNNING
										 : INSTANCE_STOPPED,
		.hostname = json_get_text(instance, "name"),
		.hardware = hardware_of(a, instance),
		.base = base_from_series(release),
	};
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	const json_t *instance =
		lxd_call(a, lxd_of(provider), "GET", lxd_path(a, "instances", id), NULL, e);

	if (instance)
		*seen = describe(a, instance);
	else if (e->code == ERR_NOT_FOUND)
		err_set(e, ERR_NOT_FOUND, "instance %s not found", id);
	return instance != NULL;
}

static bool list(struct provider *provider, struct arena *a, struct instances *found, struct err *e)
{
	const json_t *all = lxd_list(a, lxd_of(provider), "/instances", e);

	*found = (struct instances){ 0 };
	JSON_EACH (instance, all)
		ARENA_PUSH(a, found->items, found->count, describe(a, instance));
	return all != NULL;
}

static bool change_state(struct arena *a, const struct lxd *lxd, const char *id, const char *action,
			 struct err *e)
{
	json_t *body = json_pack("{s:s, s:i, s:b}", "action", action, "timeout", -1, "force",
				 str_eq(action, "stop"));

	return lxd_call(a, lxd, "PUT", state_path(a, id), body, e) != NULL;
}

/*
 * LXD refuses to change a busy instance, such as one that a dead controller asked for and that is
 * still being unpacked. Its name may pass to another in the pause, so check the mark again after.
 */
static bool pause_if_busy(struct retry *retry, const struct err *e)
{
	return strstr(e->msg, "Instance is busy") && retry_pause(retry);
}

typedef bool instance_change(struct arena *a, struct provider *provider, const struct owned *proof,
			     struct err *e);

static bool when_idle(instance_change *change, struct provider *provider, const struct owned *proof,
		      struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct retry retry = { 20, SECOND, .deadline = clock_steady() + BUSY_TIMEOUT };

	while (proof && !change(&a, provider, proof, e)) {
		if (!pause_if_busy(&retry, e))
			return false;
		proof = prove_owned(&a, provider, owned_id(proof), owned_mark(proof), e);
	}
	return proof != NULL;
}

static bool start(struct arena *a, struct provider *provider, const struct mark *mark,
		  struct instance *made, struct err *e)
{
	struct retry retry = { 20, SECOND, .deadline = clock_steady() + BUSY_TIMEOUT };

	while (made->power == INSTANCE_STOPPED) {
		if (change_state(a, lxd_of(provider), made->id, "start", e))
			made->power = INSTANCE_RUNNING;
		else if (!pause_if_busy(&retry, e) ||
			 !inspect_owned(a, provider, made->id, mark, made, e))
			return false;
	}
	return true;
}

static bool start_stopped(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct instance stopped = { .id = owned_id(proof), .power = INSTANCE_STOPPED };

	return start(&a, provider, owned_mark(proof), &stopped, e);
}

static bool launch(struct provider *provider, struct arena *a, const char *name,
		   const struct instance_request *request, struct err *e)
{
	struct provider *profiles = provider_for(provider, CLOUD_PROFILE);
	const char *path = lxd_launch_path(a, lxd_of(provider), request, e);
	json_t *body = path ? lxd_launch_body(a, lxd_of(provider), name, request, e) : NULL;
	struct instance profile;

	if (!body ||
	    (request->profile.name && !profiles->ops->create(profiles, a, request, &profile, e)))
		return false;
	provider->asked_for_instance = true;
	return lxd_call(a, lxd_of(provider), "POST", path, json_incref(body), e) != NULL;
}

/* Nothing enters a virtual machine until LXD's agent runs there, and counts its processes. */
static bool await_lxd_agent(const struct lxd *lxd, const char *id, struct err *e)
{
	struct retry retry = { 100, SECOND, .patience = BOOT_TIMEOUT };

	do {
		SCOPED(arena_free) struct arena a = { 0 };
		const json_t *state = lxd_call(&a, lxd, "GET", state_path(&a, id), NULL, e);

		if (!state || json_get_int(state, "processes") > 0)
			return state != NULL;
	} while (retry_pause(&retry));
	return err_set(e, ERR_TIMEOUT,
		       "LXD's agent has not started in it: does its image have one?");
}

/* The script runs while the instance boots, and waits for the network only where it must. */
static bool populate(struct provider *provider, struct arena *a,
		     const struct instance_request *request, struct instance *made, struct err *e)
{
	struct remote_shell *shell = lxd_shell(a, provider, made->id);
	const char *script = install_script(a, request, true, e);

	if (!script || !start(a, provider, &request->mark, made, e))
		return false;

	const struct lxd *lxd = lxd_of(provider);
	const json_t *instance =
		lxd_call(a, lxd, "GET", lxd_path(a, "instances", made->id), NULL, e);
	bool is_virtual = str_eq(json_get_text(instance, "type"), "virtual-machine");
	if (!instance || (is_virtual && !await_lxd_agent(lxd, made->id, e)) ||
	    !lxd_configure_guest(a, shell, instance, e))
		return false;
	if ((!request->is_controller &&
	     !shell->copy(shell, request->binary, INSTALL_STAGED_BINARY, e)) ||
	    !shell->run(shell, script, e))
		return false;
	return lxd_await_addresses(a, lxd, instance, made, e);
}

static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	const struct mark *mark = &request->mark;
	const char *name = install_hostname(a, request);

	if (!inspect_owned(a, provider, name, mark, made, e) &&
	    (e->code != ERR_NOT_FOUND || !launch(provider, a, name, request, e) ||
	     !inspect_owned(a, provider, name, mark, made, e)))
		return false;
	if (populate(provider, a, request, made, e))
		return true;

	/* If this fails too, the stored intent finds the instance again. */
	const char *noun = str_replace(a, lxd_instance_type(request), "-", " ");
	struct err ignored;
	if (e->code != ERR_UNREACHABLE && !destroy_if_owned(provider, name, mark, &ignored))
		return err_wrap(e, "%s %s, which is still there", noun, name);
	return err_wrap(e, "%s %s", noun, name);
}

static bool stop_and_delete(struct arena *a, struct provider *provider, const struct owned *proof,
			    struct err *e)
{
	const struct lxd *lxd = lxd_of(provider);
	const char *id = owned_id(proof), *path = lxd_path(a, "instances", id);
	const json_t *instance = lxd_call(a, lxd, "GET", path, NULL, e);
	if (!instance)
		return false;

	/* Stopping takes time, in which the name could pass to another instance. */
	if (json_get_int(instance, "status_code") != STATUS_STOPPED &&
	    (!change_state(a, lxd, id, "stop", e) ||
	     !prove_owned(a, provider, id, owned_mark(proof), e)))
		return false;
	return lxd_call(a, lxd, "DELETE", path, NULL, e) != NULL;
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	return when_idle(stop_and_delete, provider, proof, e) || e->code == ERR_NOT_FOUND;
}

static bool clear_mark(struct arena *a, struct provider *provider, const struct owned *proof,
		       struct err *e)
{
	json_t *body = json_object();

	lxd_put_mark(json_child_object(body, "config"), &(struct mark){ "", "", "" });
	return lxd_call(a, lxd_of(provider), "PATCH", lxd_path(a, "instances", owned_id(proof)),
			body, e) != NULL;
}

static bool disown(struct provider *provider, const struct owned *proof, struct err *e)
{
	return when_idle(clear_mark, provider, proof, e);
}

struct provider *lxd_open(struct arena *a, const struct cloud_spec *cloud, struct err *e)
{
	static const struct provider_ops ops = {
		.create = create,
		.find = find_in_listing,
		.inspect = inspect,
		.destroy = destroy,
		.list = list,
		.subnets = lxd_subnets,
		.start = start_stopped,
		.configure = lxd_configure,
		.disown = disown,
	};
	struct lxd *lxd = arena_alloc(a, sizeof *lxd);

	lxd->instances = (struct provider){
		&ops,
		.kinds = { [CLOUD_VOLUME] = &lxd->volumes, [CLOUD_PROFILE] = &lxd->profiles },
		.volume_ops = &lxd_volume_ops,
	};
	lxd->volumes.ops = &lxd_volume_provider_ops;
	lxd->profiles.ops = &lxd_profile_ops;
	lxd->cloud = cloud;
	return lxd_address(a, lxd, e) ? &lxd->instances : NULL;
}
