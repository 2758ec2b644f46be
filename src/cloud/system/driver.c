#include "cloud/system/driver.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "cloud/image/id_range.h"
#include "cloud/image/image.h"
#include "cloud/image/role.h"
#include "cloud/install.h"
#include "cloud/local/address.h"
#include "cloud/local/paths.h"
#include "cloud/network/names.h"
#include "cloud/network/spaces.h"
#include "cloud/system/cgroup.h"
#include "cloud/system/root.h"
#include "cloud/system/system.h"
#include "spec/cidr.h"
#include "spec/settings/model_keys.h"

char *system_image_store(struct arena *a, const char *controller_dir)
{
	return path_join(a, path_parent(a, path_parent(a, controller_dir)), IMAGE_STORE);
}

char *system_upper_path(struct arena *a, const struct sandbox *s)
{
	return path_join(a, s->directory, "root");
}

bool system_read_machine(struct arena *a, int argc, char **argv, struct sandbox *s, struct err *e)
{
	if (argc != 3)
		return err_set(e, ERR_USAGE, "usage: %s CONTROLLER-DIRECTORY INSTANCE", argv[0]);
	*s = sandbox_at(a, argv[1], argv[2]);
	return sandbox_read(a, s, e);
}

static bool choose_image(struct arena *a, const struct instance_request *request, struct sandbox *s,
			 struct err *e)
{
	const char *store = system_image_store(a, s->controller_dir);
	struct image image;

	if (!request->may_download && !image_find(a, store, request->base, &image, e))
		return err_set(e, ERR_WAIT, "downloading the image for %s", request->base);
	if (!image_obtain(a, store, request->base, request->model_config, &image, e))
		return false;
	s->image = image.digest;
	s->init = image.init;
	s->base = image.true_base;
	return image.init || err_set(e, ERR_NOT_VALID,
				     "the image for %s has no systemd; give it another with"
				     " \"geas add-image %s FILE\"",
				     request->base, request->base);
}

static bool has_subnet(const struct space *space, const char *cidr)
{
	for (size_t i = 0; i < space->subnets.count; i++)
		if (str_eq(space->subnets.items[i].cidr, cidr))
			return true;
	return false;
}

static bool add_network(struct arena *a, const struct space *space, struct sandbox *s,
			struct err *e)
{
	struct cidr own, other;

	for (size_t i = 0; i < space->subnets.count; i++) {
		const char *cidr = space->subnets.items[i].cidr;

		if (!cidr_is_private_subnet(cidr))
			continue;
		if (cidr_parse(s->subnet, &own) && cidr_parse(cidr, &other) &&
		    cidrs_overlap(own, other))
			return err_set(
				e, ERR_NOT_VALID,
				"subnet %s of space \"%s\" overlaps the model's " SYSTEM_SUBNET_KEY,
				cidr, space->name);
		strings_add(a, &s->networks, cidr);
		return true;
	}
	return err_set(e, ERR_NOT_VALID, "space \"%s\" has no private IPv4 subnet", space->name);
}

/* Every machine is on the model's own subnet, which may have been moved to a space. */
static bool choose_networks(struct arena *a, const struct instance_request *request,
			    struct sandbox *s, struct err *e)
{
	for (size_t i = 0; i < request->excluded_spaces.count; i++)
		if (has_subnet(&request->excluded_spaces.items[i], s->subnet))
			return err_set(
				e, ERR_NOT_VALID,
				"space \"%s\" cannot be excluded: it has the model's " SYSTEM_SUBNET_KEY,
				request->excluded_spaces.items[i].name);
	for (size_t i = 0; i < request->spaces.count; i++)
		if (!has_subnet(&request->spaces.items[i], s->subnet) &&
		    !add_network(a, &request->spaces.items[i], s, e))
			return false;
	return true;
}

static bool prepare(struct arena *a, const struct instance_request *request, struct sandbox *s,
		    struct err *e)
{
	const json_t *config = request->model_config;
	struct instance_request placed = *request;
	struct cidr chosen;

	s->cloud = system_cloud_type.name;
	s->subnet = cidr_parse(json_get_or(config, SYSTEM_SUBNET_KEY, ""), &chosen)
			    ? cidr_format(a, chosen)
			    : address_loopback_subnet(a, s->mark.controller_uuid);
	s->cores = json_get_int(request->constraints, "cores");
	s->memory = cgroup_can_limit_memory() ? json_get_int(request->constraints, "mem") : 0;
	s->endpoints = model_servers(a, config);
	placed.is_prepared = true;
	s->install = install_script(a, &placed, false, e);
	return s->install && choose_networks(a, request, s, e) && choose_image(a, request, s, e);
}

/* The script makes this link just before it starts the agent. */
static bool has_agent(const struct sandbox *s)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return entry_exists(
		arena_printf(&a,
			     "%s/etc/systemd/system/multi-user.target.wants/" INSTALL_SERVICE_PREFIX
			     "%s.service",
			     system_upper_path(&a, s), s->tag));
}

static bool is_supervisor(int process)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int fd = openat(process, "cmdline", O_RDONLY | O_CLOEXEC);
	struct err ended;
	size_t length = 0;
	const char *words = fd < 0 ? NULL : fd_read_all(&a, fd, KIB, &length, &ended);

	return words && strlen(words) < length && str_eq(strchr(words, '\0') + 1, ROLE_SUPERVISOR);
}

/* A process's directory serves as its pidfd. */
static int find_supervisor(int root)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int proc = sandbox_open_inside(root, "/proc", O_PATH | O_DIRECTORY);
	struct strings names;
	struct err stopped;

	if (!dir_list(&a, arena_printf(&a, "/proc/self/fd/%d", proc), &names, &stopped))
		return -1;
	STRINGS_EACH (name, names) {
		int process = openat(proc, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

		if (is_supervisor(process))
			return process;
		fd_close(&process);
	}
	return -1;
}

/* The child shares the lock, which therefore holds until it ends, even if we are killed. */
static bool erase(const struct sandbox *s, int lock, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	names_remove(s->controller_dir, s->hostname, s->address);
	STRINGS_EACH (nic, s->nics)
		names_remove(s->controller_dir, s->hostname, cidr_address(&a, nic));
	network_forget(s->controller_dir, s->id);
	return role_run(&a, STRINGS_OF(ROLE_SYSTEM_ERASE, s->controller_dir, s->id), &lock, 1, e) &&
	       image_release(system_image_store(&a, s->controller_dir), s->image,
			     sandbox_record_path(&a, s), e);
}

/* Its keeper was killed, and left its spaces' bridges. The network's user namespace has our IDs. */
static bool enter_and_unplug(struct arena *a, const struct sandbox *s, struct err *e)
{
	struct network network;

	return s->nics.count && network_visit(a, s->controller_dir, &network, e)
		       ? spaces_unplug(&network, s->nics, e)
		       : id_range_enter(e);
}

/* Its files and cgroups belong to IDs that are ours only in a user namespace. */
int system_erase_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sandbox s;
	struct err e;

	role_exit(system_read_machine(&a, argc, argv, &s, &e) && enter_and_unplug(&a, &s, &e) &&
			  cgroups_remove(&s, &e) && root_remove(&s, &e),
		  &e);
}

const struct sandbox_driver system_driver = {
	.role = ROLE_SYSTEM_BOOT,
	/* systemd gives each service 90 seconds. */
	.grace = 100 * SECOND,
	.prepare = prepare,
	.has_agent = has_agent,
	.find_supervisor = find_supervisor,
	.erase = erase,
	.is_whole = root_is_whole,
};
