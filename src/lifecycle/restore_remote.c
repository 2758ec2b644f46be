/* Puts a backup in place on a controller's machine, and starts the controller. */
#include "controller/backup/backup.h"
#include "controller/directory/directory.h"
#include "jujudata/keys.h"
#include "lifecycle/restore_site.h"
#include "spec/executable.h"

#define STAGE JUJU_LIB_DIR "/restore"
#define MAKE_STAGE "mkdir -p " JUJU_LIB_DIR " && install -d -m 700 " STAGE
#define REMOVE_STAGE "rm -rf " STAGE
#define RUN(step) STAGE "/geas " RESTORE_ROLE " " step " " STAGE "/archive " INSTALL_CONTROLLER_DIR
#define CHECK "chmod 700 " STAGE "/geas && " RUN("check")

/* The other members of a cluster would go on serving without the restored controller. */
static void retire_member(struct lifecycle *lc, const char *ca_cert, const char *address)
{
	struct arena *a = lc->arena;
	const char *check = arena_printf(a,
					 "[ \"$(cat " INSTALL_CONTROLLER_DIR "/" CA_CERT_FILE
					 " 2>/dev/null)\" = %s ] || exit 0",
					 install_quote(a, str_trim(a, ca_cert)));
	const char *retire = "cd " INSTALL_CONTROLLER_DIR " && rm -rf " RETIRED_DIR " && "
			     "{ [ ! -d " RAFT_DIR " ] || mv " RAFT_DIR " " RETIRED_DIR "; }";
	struct err e;
	struct ssh_host *host = ssh_host_open(client_ssh(lc->arena), address, NULL, &e);

	if (!host ||
	    !host->shell.run(&host->shell, install_stop_controller_script(a, check, retire), &e))
		say_warning(lc,
			    "the controller on %s was not stopped. Unless that machine has gone,"
			    " delete " INSTALL_CONTROLLER_DIR " there: it must not run again. %s",
			    address, e.msg);
}

static void describe_site(const struct restore_site *site, json_t *terms)
{
	const struct instance *instance = &site->instance;

	json_put_text(terms, "address", site->address);
	if (site->kind != SITE_OWN)
		json_put(terms, "instance",
			 json_pack("{s:s, s:s, s:s*, s:s*, s:s*}", "id", instance->id, "address",
				   site->address, "hostname", instance->hostname, "hardware",
				   instance->hardware, "base", instance->base));
}

/* No member stops until the machine has the whole archive, and has checked it. */
static bool apply(struct lifecycle *lc, const struct site_request *request,
		  const struct restore_site *site, const char *archive, const json_t *terms,
		  struct err *e)
{
	struct arena *a = lc->arena;
	struct remote_shell *shell = site->shell;
	const char *step = arena_printf(a, "printf %%s %s | " RUN("apply"),
					install_quote(a, json_text(a, terms)));

	if (!executable_check_portable(request->binary, e) || !shell->run(shell, MAKE_STAGE, e) ||
	    !shell->copy(shell, request->binary, STAGE "/geas", e) ||
	    !shell->copy(shell, archive, STAGE "/archive", e) || !shell->run(shell, CHECK, e))
		return false;
	STRINGS_EACH (host, request->controller->hosts)
		if (!str_eq(host, site->address))
			retire_member(lc, json_get_or(request->backup, "ca-cert", ""), host);
	return shell->run(
		shell, install_restart_controller_script(a, "trap '" REMOVE_STAGE "' EXIT", step),
		e);
}

bool restore_remote(struct lifecycle *lc, const struct site_request *request,
		    struct restore_site *site, const char *archive, json_t *terms, struct err *e)
{
	struct err cleanup;

	if (!restore_site_prepare(lc, request, site, e))
		return false;
	describe_site(site, terms);
	if (apply(lc, request, site, archive, terms, e))
		return true;
	if (!site->shell->run(site->shell, REMOVE_STAGE, &cleanup))
		say_warning(lc, "a copy of the backup may be left in " STAGE " on %s",
			    site->address);
	return err_wrap(e, "restoring on %s", site->address);
}
