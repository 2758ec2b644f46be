#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "agent/container.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/process.h"
#include "cloud/install/settings.h"
#include "cloud/job.h"
#include "cloud/lxd/lxd.h"
#include "net/address.h"

#define DOCUMENT_LIMIT (16 * MIB)
/* Containers take turns to change the host. */
#define HOST_LOCK JUJU_RUN_DIR "/containers.lock"
/* There from the start of an installation of LXD until its end. */
#define INSTALLING JUJU_LIB_DIR "/installing-lxd"
/* A file, since a proxy's password must reach no argv. */
#define PROXIES_SCRIPT JUJU_RUN_DIR "/lxd-proxies.sh"

/* Just agent/container/host.sh. */
extern const struct embedded_file container_files[];

struct order {
	struct arena *arena;
	struct container_doc document;
	struct nics nics;
	bool may_install;
	struct agent_identity host;
	struct container_result *result;
};

/* Gives what the function printed, or NULL. */
static const char *call_on_host(struct arena *a, struct strings words, struct err *e)
{
	struct strings argv = { 0 };

	STRINGS_EACH (word, STRINGS_OF("/bin/sh", "-c", container_files[0].bytes, "sh"))
		strings_add(a, &argv, word);
	STRINGS_EACH (word, words)
		strings_add(a, &argv, word);
	strings_add(a, &argv, NULL);
	return process_run(a, argv.items, words.items[0], e);
}

#define ON_HOST(a, e, ...) call_on_host(a, STRINGS_OF(__VA_ARGS__), e)

static int lock_host(struct err *e)
{
	int fd = open(HOST_LOCK, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0 || flock(fd, LOCK_EX) != 0) {
		err_errno(e, "cannot lock " HOST_LOCK);
		fd_close(&fd);
	}
	return fd;
}

static bool change_route(const struct order *order, const char *function, struct nic nic,
			 struct err *e)
{
	SCOPED(fd_close) int lock = lock_host(e);
	const char *id = arena_printf(order->arena, "%lld", (long long)order->document.id);

	return lock >= 0 && ON_HOST(order->arena, e, function, id, str_or(nic.address, ""),
				    str_or(nic.parent, ""));
}

static bool has_lxd(struct arena *a)
{
	return dir_exists(path_parent(a, lxd_local_socket(a))) && !file_exists(INSTALLING);
}

static bool install_lxd(const struct order *order, struct err *e)
{
	const char *channel = json_get_or(order->document.model_config, "lxd-snap-channel", "");

	if (!file_replace(INSTALLING, "", 0, 0600, SURVIVES_POWER_LOSS, e) ||
	    !ON_HOST(order->arena, e, "install_lxd", channel))
		return err_wrap(e, "cannot install LXD on machine %s", order->host.machine);
	return tree_remove(INSTALLING, e);
}

/* The agent follows later changes, but this LXD may have been installed since the last. */
static bool set_proxies(const struct order *order, struct err *e)
{
	SCOPED(script_free) struct script s = script_begin(order->arena);
	const char *argv[] = { "/bin/sh", PROXIES_SCRIPT, NULL };
	size_t functions = s.text.len;

	package_setting_add(&s, order->document.model_config, PACKAGE_SETTING_LXD);
	if (s.text.len == functions)
		return true;
	if (!file_replace(PROXIES_SCRIPT, s.text.data, s.text.len, 0600, SURVIVES_CRASH, e))
		return false;

	const char *warning = process_run(order->arena, argv, "setting LXD's proxies", e);
	unlink(PROXIES_SCRIPT);
	return warning && (!*warning || err_set(e, ERR_INTERNAL, "%s", warning));
}

/* For the one NIC of a container that needs no particular space. NULL on failure. */
static const char *usual_parent(const struct order *order, struct provider *lxd, struct err *e)
{
	struct arena *a = order->arena;
	const char *controller;
	int port;

	if (str_eq(json_get_text(order->document.model_config, "container-networking-method"),
		   "local"))
		return lxd_private_bridge(a, lxd, e);
	if (!address_split(a, order->host.api_addresses.items[0], 0, &controller, &port, e))
		return NULL;

	const char *parent = ON_HOST(a, e, "uplink", controller);
	if (parent && str_empty(parent))
		return err_null(e, ERR_NOT_FOUND, "machine %s has no network to share",
				order->host.machine);
	return parent;
}

/* A cloud that reserves addresses may name no DNS server, where DHCP would have. */
static bool lend_resolver(struct order *order, struct err *e)
{
	struct arena *a = order->arena;
	struct nic *first = order->nics.items;

	for (size_t i = 0; i < order->nics.count; i++)
		if (!order->nics.items[i].address || order->nics.items[i].dns.count)
			return true;

	const char *servers = ON_HOST(a, e, "resolver", "nameserver");
	const char *domains = servers ? ON_HOST(a, e, "resolver", "search") : NULL;
	if (!domains)
		return false;
	first->dns = strings_split(a, servers, "\n");
	if (first->search.count == 0)
		first->search = strings_split(a, domains, "\n");
	return true;
}

static bool prepare_host(struct order *order, struct provider *lxd, struct err *e)
{
	struct arena *a = order->arena;
	SCOPED(fd_close) int lock = lock_host(e);

	if (lock < 0 || !set_proxies(order, e) || !lxd_prepare_host(a, lxd, e))
		return false;
	if (order->nics.count)
		return lend_resolver(order, e);

	struct nic only = { "eth0", nic_mac(a, order->document.token, 0),
			    usual_parent(order, lxd, e) };
	ARENA_PUSH(a, order->nics.items, order->nics.count, only);
	return only.parent != NULL;
}

/* Gives the host a way to each of the container's addresses. An earlier release stored no NICs. */
static bool attach(const struct order *order, const char *address, struct nics nics, struct err *e)
{
	if (nics.count == 0)
		return !address ||
		       change_route(order, "attach", (struct nic){ .address = address }, e);
	for (size_t i = 0; i < nics.count; i++) {
		struct nic nic = nics.items[i];

		nic.address = i == 0 ? address : nic.address ?: nic.lease;
		if (nic.address && !change_route(order, "attach", nic, e))
			return false;
	}
	return true;
}

/* Gives what the job found, or NULL. */
static const struct instance *run_job(const struct order *order, struct provider *lxd,
				      enum cloud_action action, struct err *e)
{
	const struct container_doc *document = &order->document;
	struct cloud_job job = { .action = action, .instance_id = document->instance_id };

	job.request = (struct instance_request){
		.mark = { order->host.controller_uuid, order->host.model_uuid, document->token },
		.agent = order->host,
		.base = document->base,
		.constraints = document->constraints,
		.model_config = order->document.model_config,
		.charm_profile = document->charm_profile,
		.nics = order->nics,
		.binary = "/proc/self/exe",
	};
	job.request.agent.machine = document->name;
	job.request.agent.password = document->password;
	return cloud_job_do(order->arena, job, lxd, e);
}

static const char *label_path(const struct order *order)
{
	return path_join(order->arena, CONTAINER_LABELS_DIR,
			 path_base(str_or(order->document.token, "none")));
}

static bool write_label(const struct order *order, struct err *e)
{
	const char *name = order->document.name;

	return dir_make(CONTAINER_LABELS_DIR, 0700, e) &&
	       file_replace(label_path(order), name, strlen(name), 0600, SURVIVES_POWER_LOSS, e);
}

static bool create(struct order *order, struct provider *lxd, struct err *e)
{
	if (!prepare_host(order, lxd, e) || !write_label(order, e))
		return false;
	const struct instance *made = run_job(order, lxd, CLOUD_CREATE, e);
	if (!made || !attach(order, made->address, made->nics, e))
		return false;
	*order->result = (struct container_result){ .instance_id = made->id,
						    .hostname = str_or(made->hostname, ""),
						    .address = str_or(made->address, ""),
						    .hardware = str_or(made->hardware, "") };
	order->result->nics.items = json_keep(order->arena, nics_to_json(made->nics));
	return true;
}

static bool inspect(const struct order *order, struct provider *lxd, struct err *e)
{
	const struct instance *seen = run_job(order, lxd, CLOUD_INSPECT, e);
	order->result->stopped = seen && seen->power == INSTANCE_STOPPED;
	return seen != NULL;
}

static bool carry_out(struct order *order, struct err *e)
{
	struct arena *a = order->arena;
	enum container_job job = container_job_parse(order->document.job);
	const char *address = order->document.address;
	bool creating = job == CONTAINER_JOB_CREATE;

	if (job == CONTAINER_JOB_ATTACH)
		return attach(order, address, order->nics, e);
	if (creating && !has_lxd(a) && !order->may_install) {
		order->result->needs_install = true;
		return true;
	}
	if (creating && !has_lxd(a) && !install_lxd(order, e))
		return false;

	const struct cloud_spec own = { .name = "localhost",
					.type = cloud_type_of_containers->name };
	struct provider *lxd = lxd_open(a, &own, e);
	if (!lxd)
		return false;
	if (creating)
		return create(order, lxd, e);
	if (job == CONTAINER_JOB_INSPECT)
		return inspect(order, lxd, e);
	if (job == CONTAINER_JOB_START)
		return run_job(order, lxd, CLOUD_START, e) &&
		       attach(order, address, order->nics, e);
	if (job == CONTAINER_JOB_CONFIGURE) {
		order->result->charm_profile = order->document.charm_profile;
		return run_job(order, lxd, CLOUD_CONFIGURE, e) != NULL;
	}
	if (job != CONTAINER_JOB_DESTROY)
		return err_set(e, ERR_NOT_IMPLEMENTED, "this agent has no job \"%s\"",
			       str_or(order->document.job, ""));
	/* Where LXD was never installed, it has made nothing. */
	return !has_lxd(a) || (run_job(order, lxd, CLOUD_DESTROY, e) &&
			       change_route(order, "detach", (struct nic){ 0 }, e) &&
			       tree_remove(label_path(order), e));
}

static bool read_order(struct order *order, const char *tag, struct err *e)
{
	struct arena *a = order->arena;
	size_t length = 0;
	const char *text = fd_read_all(a, STDIN_FILENO, DOCUMENT_LIMIT, &length, e);

	const json_t *given = text ? json_parse(a, text, length, e) : NULL;
	order->document = DECODE(container_doc, given);
	order->nics = nics_from_json(a, order->document.nics.items);
	order->may_install = DECODE(container_order, given).may_install;
	return given && agent_conf_read(a, agent_conf_path(a, tag), &order->host, e);
}

int container_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct container_result result = { 0 };
	struct order order = { &a, .result = &result };
	struct err e = { 0 };

	if (argc != 2) {
		fputs("usage: jujud " ROLE_CONTAINER " machine-N\n", stderr);
		return EXIT_FAILURE;
	}
	signal(SIGPIPE, SIG_IGN);
	if (!read_order(&order, argv[1], &e) || !carry_out(&order, &e)) {
		result.error = e.msg;
		/* An instance that is not ours is as lost to us as one that has gone. */
		result.code = err_code_name(e.code == ERR_NOT_OWNED ? ERR_NOT_FOUND : e.code);
	}
	const json_t *printed = json_keep(&a, ENCODE_STRUCT(container_result, &result));
	return puts(json_text(&a, printed)) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
