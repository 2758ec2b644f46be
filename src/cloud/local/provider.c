/* Sandboxes behind the interface that every cloud offers. */

#include <inttypes.h>
#include <sched.h>
#include <sys/sysinfo.h>

#include "base/digest.h"
#include "cloud/local/address.h"
#include "cloud/local/driver.h"
#include "cloud/local/local.h"
#include "cloud/local/paths.h"
#include "cloud/local/settings.h"
#include "cloud/owned.h"
#include "spec/names.h"
#include "spec/version.h"

#define SHORT_ID_LENGTH 6

struct local_provider {
	struct provider provider;
	const char *controller_dir;
	const struct cloud_type *type;
};

static const char *directory_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct local_provider, provider)->controller_dir;
}

static const struct cloud_type *type_of(struct provider *provider)
{
	return CONTAINER_OF(provider, struct local_provider, provider)->type;
}

/* An ID ends with this, so a repeated create meets its own work and a search reads no records. */
static char *id_suffix(struct arena *a, const struct mark *mark)
{
	const char *token = str_or(mark->token, "");
	return arena_printf(a, "-%.*s", SHORT_ID_LENGTH, sha256_hex(a, token, strlen(token)));
}

static int64_t within(int64_t limit, int64_t amount)
{
	return limit ? min_i64(limit, amount) : amount;
}

static char *hardware(struct arena *a, const struct sandbox *s)
{
	struct sysinfo host = { 0 };
	cpu_set_t cpus;
	int cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : get_nprocs();
	sysinfo(&host);
	return arena_printf(a, "arch=%s cores=%" PRId64 " mem=%" PRId64 "M", version_architecture(),
			    within(s->cores, cores),
			    within(s->memory, (int64_t)(host.totalram * host.mem_unit / MIB)));
}

static struct instance describe(struct arena *a, const struct sandbox *s, bool running)
{
	return (struct instance){
		.id = s->id,
		.mark = s->mark,
		.power = running ? INSTANCE_RUNNING : INSTANCE_STOPPED,
		.hostname = s->hostname,
		.address = s->address,
		.hardware = hardware(a, s),
		.base = str_or(s->base, NULL),
	};
}

static bool inspect(struct provider *provider, struct arena *a, const char *id,
		    struct instance *seen, struct err *e)
{
	if (str_empty(id) || strchr(id, '/') || str_eq(id, ".") || str_eq(id, ".."))
		return err_set(e, ERR_NOT_FOUND, "instance %s not found", str_or(id, "\"\""));

	struct sandbox s = sandbox_at(a, directory_of(provider), id);
	if (!sandbox_read(a, &s, e)) {
		if (e->code == ERR_NOT_FOUND && !entry_exists(s.directory))
			return err_set(e, ERR_NOT_FOUND, "instance %s not found", id);
		if (e->code != ERR_NOT_FOUND && e->code != ERR_NOT_VALID)
			return false;
		*seen = describe(a, &s, false); /* something is there, without a mark */
		return true;
	}
	SCOPED(fd_close) int pidfd = -1;
	if (!sandbox_process(&s, &pidfd, e))
		return false;
	*seen = describe(a, &s, pidfd >= 0);
	return true;
}

/* What has no record of ours counts as `local`'s. */
static bool is_of_type(struct provider *provider, const char *id)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s = sandbox_at(&a, directory_of(provider), id);
	struct err unreadable;

	if (!type_of(provider))
		return true;
	if (!sandbox_read(&a, &s, &unreadable))
		return type_of(provider) == &local_cloud_type;
	return sandbox_driver(&s) == type_of(provider)->sandbox_driver;
}

static bool list_ending_with(struct provider *provider, struct arena *a, const char *suffix,
			     struct instances *found, struct err *e)
{
	struct strings ids;
	*found = (struct instances){ 0 };
	if (!sandbox_ids(a, directory_of(provider), &ids, e))
		return false;
	for (size_t i = 0; i < ids.count; i++) {
		struct instance seen;
		if (!str_ends_with(ids.items[i], suffix) || !is_of_type(provider, ids.items[i]))
			continue;
		if (inspect(provider, a, ids.items[i], &seen, e))
			ARENA_PUSH(a, found->items, found->count, seen);
		else if (e->code != ERR_NOT_FOUND)
			return false;
	}
	return true;
}

static bool create_anew(struct arena *a, struct sandbox *s, int lock, struct err *e)
{
	if (entry_exists(s->directory))
		return err_set(e, ERR_NOT_OWNED, "%s exists, and has no mark", s->directory);
	SCOPED(fd_close) int lease = address_allocate(a, s, e);
	if (lease < 0)
		return false;
	if (!sandbox_write(s, e)) {
		address_release(s);
		return false;
	}
	return sandbox_boot(s, lock, lease, e);
}

static bool lacks_agent(const struct sandbox *s)
{
	const struct sandbox_driver *driver = sandbox_driver(s);

	return driver->has_agent && !driver->has_agent(s);
}

static bool finish_creating(struct arena *a, struct sandbox *s, const struct sandbox *earlier,
			    int lock, struct err *e)
{
	const char *agent_conf = s->agent_conf;

	if (!mark_matches(&s->mark, &earlier->mark))
		return err_set(e, ERR_NOT_OWNED, "instance %s exists, with another mark", s->id);
	/* It is asked twice, since an installation may end while we look. */
	if (lacks_agent(earlier) && !sandbox_halt(earlier, 0, e))
		return false;
	if (lacks_agent(earlier))
		return sandbox_erase(earlier, lock, e) && create_anew(a, s, lock, e);

	*s = *earlier;
	s->agent_conf = agent_conf;
	/* A controller that keeps only a password's hash repeats a create with a new password. */
	if (!str_eq(agent_conf, earlier->agent_conf) &&
	    (!sandbox_halt(s, 0, e) || !sandbox_write(s, e)))
		return false;
	return sandbox_resume(s, lock, e);
}

static bool check_request(const struct cloud_type *type, const struct instance_request *request,
			  struct err *e)
{
	if (!str_empty(request->placement))
		return err_set(e, ERR_NOT_SUPPORTED, "the %s cloud has no placement \"%s\"",
			       type->name, request->placement);
	if (!machine_name_valid(request->agent.machine) || !uuid_valid(request->mark.model_uuid) ||
	    !mark_matches(&request->mark, &request->mark))
		return err_set(e, ERR_NOT_VALID, "the request lacks a machine's name or its mark");
	return true;
}

static bool create(struct provider *provider, struct arena *a,
		   const struct instance_request *request, struct instance *made, struct err *e)
{
	const struct sandbox_driver *driver = type_of(provider)->sandbox_driver;

	if (!check_request(type_of(provider), request, e))
		return false;
	const char *tag = tag_format(a, TAG_MACHINE, request->agent.machine);
	const char *hostname = install_hostname(a, request);
	const char *id = arena_printf(a, "%s%s", hostname, id_suffix(a, &request->mark));

	struct sandbox s = sandbox_at(a, directory_of(provider), id);
	struct sandbox earlier = s;
	s.mark = request->mark;
	s.tag = tag;
	s.binary = request->binary;
	s.hostname = hostname;
	s.agent_conf = agent_conf_format(a, &request->agent);
	if (driver->prepare && !driver->prepare(a, request, &s, e))
		return false;

	SCOPED(fd_close) int lock = sandbox_lock(&s, e);
	if (lock < 0)
		return false;
	if (sandbox_read(a, &earlier, e)) {
		if (!finish_creating(a, &s, &earlier, lock, e))
			return false;
	} else if (e->code != ERR_NOT_FOUND || !create_anew(a, &s, lock, e)) {
		return false;
	}
	*made = describe(a, &s, true);
	return true;
}

static bool find(struct provider *provider, struct arena *a, const struct mark *mark,
		 struct instances *found, struct err *e)
{
	return list_ending_with(provider, a, id_suffix(a, mark), found, e);
}

static bool start(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s = sandbox_at(&a, directory_of(provider), owned_id(proof));
	SCOPED(fd_close) int lock = sandbox_lock(&s, e);

	return lock >= 0 && sandbox_read(&a, &s, e) && sandbox_resume(&s, lock, e);
}

static bool destroy(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s = sandbox_at(&a, directory_of(provider), owned_id(proof));
	SCOPED(fd_close) int lock = sandbox_lock(&s, e);
	if (lock < 0)
		return false;
	if (!sandbox_read(&a, &s, e))
		return e->code == ERR_NOT_FOUND;
	return sandbox_halt(&s, 0, e) && sandbox_erase(&s, lock, e);
}

static bool disown(struct provider *provider, const struct owned *proof, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s = sandbox_at(&a, directory_of(provider), owned_id(proof));
	SCOPED(fd_close) int lock = sandbox_lock(&s, e);
	if (lock < 0 || !sandbox_read(&a, &s, e))
		return false;
	s.mark = (struct mark){ 0 };
	return sandbox_write(&s, e);
}

static bool list(struct provider *provider, struct arena *a, struct instances *found, struct err *e)
{
	return list_ending_with(provider, a, "", found, e);
}

struct provider *sandbox_provider(struct arena *a, const char *controller_dir,
				  const struct cloud_type *type)
{
	static const struct provider_ops ops = {
		.create = create,
		.find = find,
		.inspect = inspect,
		.destroy = destroy,
		.list = list,
		.start = start,
		.disown = disown,
	};
	struct local_provider *local = arena_alloc(a, sizeof *local);
	local->provider.ops = &ops;
	local->controller_dir = arena_strdup(a, controller_dir);
	local->type = type;
	return &local->provider;
}

bool local_list_machines(struct arena *a, const char *controller_dir, struct instances *found,
			 struct err *e)
{
	return list(sandbox_provider(a, controller_dir, NULL), a, found, e);
}

/* The mark goes last, so that an interrupted removal can be finished. */
static bool remove_directory(struct arena *a, const char *controller_dir, struct err *e)
{
	struct strings names;
	if (!dir_list(a, controller_dir, &names, e))
		return false;
	for (size_t i = 0; i < names.count; i++)
		if (!str_eq(names.items[i], SETTINGS_FILE) &&
		    !tree_remove(path_join(a, controller_dir, names.items[i]), e))
			return false;
	return tree_remove(controller_dir, e);
}

bool local_remove(struct arena *a, const char *controller_dir, const char *controller_uuid,
		  struct strings *strangers, struct err *e)
{
	const char *owner = local_owner(a, controller_dir, e);
	if (!owner)
		return false;
	if (!str_eq(owner, controller_uuid))
		return err_set(e, ERR_NOT_OWNED, "%s belongs to another controller",
			       controller_dir);

	struct provider *provider = local_provider(a, controller_dir);
	struct instances machines;
	if (!local_list_machines(a, controller_dir, &machines, e))
		return false;
	for (size_t i = 0; i < machines.count; i++) {
		/* The controller's records are out of reach, so its UUID is the proof. */
		struct mark ours = machines.items[i].mark;
		ours.controller_uuid = controller_uuid;
		if (destroy_if_owned(provider, machines.items[i].id, &ours, e))
			continue;
		if (e->code != ERR_NOT_OWNED)
			return false;
		strings_add(a, strangers, machines.items[i].id);
	}
	return strangers->count > 0 || remove_directory(a, controller_dir, e);
}
