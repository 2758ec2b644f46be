#include "cli/restore.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/random.h"
#include "cli/endpoints.h"
#include "cli/local_controller.h"
#include "cli/output.h"
#include "cli/session.h"
#include "cli/ssh_host.h"
#include "cloud/local.h"
#include "controller/backup.h"
#include "controller/daemon/directory.h"
#include "spec/names.h"

#define OWN_BINARY "/proc/self/exe"
#define REMOTE_STAGE JUJU_LIB_DIR "/restore"
#define READY_TIMEOUT (2 * MINUTE)

static const char *name_of(const struct client_files *files, const char *uuid)
{
	struct strings names = client_controller_names(files);

	for (size_t i = 0; i < names.count; i++)
		if (str_eq(json_get_text(client_entry(files, FILE_CONTROLLERS, names.items[i]),
					 "uuid"),
			   uuid))
			return names.items[i];
	return NULL;
}

/* For a client that has lost its files too. */
static bool register_local(struct arena *a, const struct known_controller *controller,
			   const char *password, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	const char *ca_cert =
		file_read(a, path_join(a, controller->directory, "ca.crt"), MIB, NULL, e);
	struct strings addresses;

	if (!ca_cert || !controller_addresses(a, controller->directory, &addresses, e) ||
	    !client_edit_begin(a, &edit, e))
		return false;
	client_controller_remove(&edit.files, controller->name);

	json_t *entry = client_entry_make(&edit.files, FILE_CONTROLLERS, controller->name);
	json_put_text(entry, "uuid", controller->uuid);
	json_put(entry, "api-endpoints", json_from_strings(addresses));
	json_put_text(entry, "ca-cert", ca_cert);
	json_put_text(entry, "cloud", CLOUD_LOCAL);
	json_put_text(entry, "type", CLOUD_LOCAL);

	json_t *account = client_entry_make(&edit.files, FILE_ACCOUNTS, controller->name);
	json_put_text(account, "user", "admin");
	json_put_text(account, "password", password);
	if (str_empty(client_current_controller(&edit.files)))
		client_set_current_controller(&edit.files, controller->name);
	return client_edit_commit(&edit, e);
}

/* The directory may have been lost, in whole or in part. */
static bool claim_directory(struct arena *a, const struct known_controller *controller,
			    const struct backup *backup, struct err *e)
{
	const char *directory = controller->directory;

	if (!backup_check_target(backup, directory, e))
		return false;
	if (local_owner(a, directory, e))
		return true;
	return e->code == ERR_NOT_FOUND && dir_make(directory, 0700, e) &&
	       tree_remove(path_join(a, directory, LOCAL_BINARY), e) &&
	       local_prepare(directory, controller->uuid, controller->juju_data, e);
}

static bool restore_here(struct invocation *in, const struct known_controller *controller,
			 const struct backup *backup, bool registered, struct err *e)
{
	struct arena *a = in->arena;
	const char *password = registered ? NULL : random_secret(random_system(), a);

	return claim_directory(a, controller, backup, e) &&
	       local_controller_restore(controller, backup, password, e) &&
	       (registered || register_local(a, controller, password, e)) &&
	       local_controller_start(in, controller, e);
}

static const char *remote_script(struct arena *a)
{
	const char *program = REMOTE_STAGE "/geas " RESTORE_ROLE;
	const char *paths = REMOTE_STAGE "/archive " INSTALL_CONTROLLER_DIR;

	return install_restart_controller_script(
		a,
		arena_printf(a, "trap 'rm -rf " REMOTE_STAGE "' EXIT\n%s check %s", program, paths),
		arena_printf(a, "%s apply %s", program, paths));
}

/* The other members of a cluster would go on serving without the restored controller. */
static void retire_member(struct invocation *in, const json_t *entry, const char *address)
{
	struct arena *a = in->arena;
	const char *check =
		arena_printf(a,
			     "[ \"$(cat " INSTALL_CONTROLLER_DIR "/" CA_CERT_FILE
			     " 2>/dev/null)\" = %s ] || exit 0",
			     install_quote(a, str_trim(a, json_get_or(entry, "ca-cert", ""))));
	const char *retire = "cd " INSTALL_CONTROLLER_DIR " && rm -rf " RETIRED_DIR " && "
			     "{ [ ! -d " RAFT_DIR " ] || mv " RAFT_DIR " " RETIRED_DIR "; }";
	struct err e;
	struct ssh_host *host = ssh_host_open(in, address, NULL, &e);

	if (!host ||
	    !host->shell.run(&host->shell, install_stop_controller_script(a, check, retire), &e))
		output_warning(
			in,
			"the controller on %s was not stopped, and must not run again: delete " INSTALL_CONTROLLER_DIR
			" there. %s",
			address, e.msg);
}

/* Every controller's machine lets this client in as ubuntu. The first that answers is chosen. */
static bool restore_over_ssh(struct invocation *in, const json_t *entry, const char *archive,
			     struct err *e)
{
	struct arena *a = in->arena;
	struct strings hosts = endpoints_hosts(a, entry);
	struct ssh_host *host = NULL;

	err_set(e, ERR_NOT_FOUND, "the controller has no known address");
	for (size_t i = 0; i < hosts.count && !host; i++)
		host = ssh_host_open(in, hosts.items[i], NULL, e);
	if (!host)
		return false;
	if (!ssh_host_feed(host,
			   "mkdir -p " JUJU_LIB_DIR " && install -d -m 700 " REMOTE_STAGE
			   " && cd " REMOTE_STAGE " && cat >geas && chmod 700 geas",
			   OWN_BINARY, e) ||
	    !ssh_host_feed(host, "cat >" REMOTE_STAGE "/archive", archive, e))
		return err_wrap(e, "restoring on %s", host->name);
	for (size_t i = 0; i < hosts.count; i++)
		if (!str_eq(hosts.items[i], host->name))
			retire_member(in, entry, hosts.items[i]);
	return host->shell.run(&host->shell, remote_script(a), e) ||
	       err_wrap(e, "restoring on %s", host->name);
}

static bool await_answer(struct invocation *in, const char *name, struct err *e)
{
	int64_t deadline = clock_steady() + READY_TIMEOUT;

	for (int64_t tries = 1; !session_open_controller(in, name, e); tries++) {
		if (e->code != ERR_UNREACHABLE || clock_steady() > deadline)
			return err_wrap(e, "the backup is restored, but logging in failed");
		usleep((useconds_t)backoff(tries, 20, 500) * 1000);
	}
	return true;
}

bool restore_controller(struct invocation *in, const char *archive, struct err *e)
{
	struct arena *a = in->arena;
	struct client_files files;
	struct backup backup;

	if (!client_files_read(a, &files, e) ||
	    !backup_open(a, archive, path_join(a, files.directory, "local"), &backup, e))
		return false;

	const char *uuid = json_get_text(backup.metadata, "controller-uuid");
	const char *registered = name_of(&files, uuid);
	const char *name = str_or(registered, json_get_or(backup.metadata, "controller-name", ""));
	const json_t *entry = client_entry(&files, FILE_CONTROLLERS, name);
	bool local = str_eq(json_get_text(backup.metadata, "cloud-type"), CLOUD_LOCAL);
	const struct known_controller controller = {
		.name = name,
		.uuid = uuid,
		.juju_data = files.directory,
		.directory = client_local_directory(&files, name),
		.cloud = &local_cloud,
	};

	if (!registered && (!local || !controller_name_valid(name)))
		return err_set(
			e, ERR_NOT_FOUND,
			"the backup is of controller \"%s\" (%s), which this client does not know",
			name, uuid);
	if (!registered && entry)
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"the backup is of controller \"%s\" (%s), but another has that name here",
			name, uuid);
	if (!(local ? restore_here(in, &controller, &backup, registered, e)
		    : restore_over_ssh(in, entry, archive, e)) ||
	    !await_answer(in, name, e))
		return false;
	output_info(
		in,
		"Controller \"%s\" is restored to %s. `geas audit` lists any instances that were made since.",
		name, json_get_or(backup.metadata, "started", ""));
	return true;
}
