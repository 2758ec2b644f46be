/* doctor: whether this host can use each cloud, and how to mend it. It changes nothing. */

#include <unistd.h>

#include "base/file.h"
#include "base/random.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cloud/type.h"
#include "jujudata/clouds.h"
#include "jujudata/files.h"
#include "lifecycle/local_controller.h"
#include "spec/executable.h"

static bool check_client_files(struct arena *a, struct err *e)
{
	struct client_files files;

	if (!client_files_read(a, &files, e) || !client_clouds(a, e) || !client_credentials(a, e))
		return false;

	const char *nearest = files.directory;
	while (!dir_exists(nearest) && !str_eq(nearest, "/"))
		nearest = path_parent(a, nearest);
	return access(nearest, W_OK) == 0 || err_errno(e, "cannot write in %s", nearest);
}

/* Asks for instances with a mark that none can have, which proves the endpoint and the key. */
static bool check_api(struct arena *a, const char *name, struct err *e)
{
	const char *nobody = random_uuid(random_system(), a);
	struct mark mark = { nobody, nobody, random_secret(random_system(), a) };
	struct instances found = { 0 };
	struct cloud_spec cloud;

	if (!client_cloud_resolve(a, name, NULL, &cloud, e) ||
	    !cloud_spec_check_credential(&cloud, e))
		return false;

	struct provider *provider = provider_open(a, &cloud, NULL, e);
	return provider && provider->ops->find(provider, a, &mark, &found, e);
}

/* `remedy` is NULL where the error names it. */
static bool report(struct invocation *in, const char *subject, bool ok, const char *success,
		   const struct err *e, const char *remedy)
{
	output_colored(in, ok ? COLOR_GREEN : COLOR_RED, "%-5s", ok ? "ok" : "FAIL");
	output_printf(in, "%s: %s\n", subject, ok ? success : e->msg);
	if (!ok && remedy)
		output_printf(in, "     to mend it: %s\n", remedy);
	return ok;
}

static bool report_client(struct invocation *in)
{
	struct err e = { 0 };

	return report(in, "client", check_client_files(in->arena, &e),
		      "the client files can be read and written", &e,
		      "mend that file, or set JUJU_DATA to a directory of your own");
}

static bool report_cloud(struct invocation *in, const char *name, const json_t *cloud)
{
	const char *type_name = json_get_or(cloud, "type", "");
	const struct cloud_type *type = cloud_type_get(type_name);
	struct err e = { 0 };

	if (!type->name) {
		output_printf(in, "-    %s: clouds of type %s are not supported\n", name,
			      type_name);
		return false;
	}

	if (!type->shares_host && !executable_check_portable("/proc/self/exe", &e))
		return report(in, name, false, NULL, &e, "see docs/install.md");

	bool ok = type->doctor.check ? type->doctor.check(&e) : check_api(in->arena, name, &e);
	report(in, name, ok, type->doctor.success, &e, type->doctor.remedy);
	if (ok && type->doctor.caveats)
		STRINGS_EACH (caveat, type->doctor.caveats(in->arena))
			output_printf(in, "     but %s\n", caveat);
	return ok;
}

static bool report_databases(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const char *home = path_join(a, client_directory(a, e), LOCAL_CONTROLLERS_DIR);
	struct strings names = { 0 };
	bool sound = true;

	if (dir_exists(home) && !dir_list(a, home, &names, e)) {
		output_error(in, "%s", e->msg);
		return false;
	}
	STRINGS_EACH (name, names) {
		const char *directory = path_join(a, home, name);

		if (local_controller_has_database(a, directory))
			sound &= report(in, directory,
					local_controller_check_database(a, directory, e),
					"its database is sound", e, NULL);
	}
	return sound;
}

static bool doctor(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	json_t *clouds = report_client(in) ? client_clouds(a, e) : NULL;
	const char *hosts = cloud_type_of_hosts->name;

	/* Any host will do for it, so it is no entry of the client's. */
	if (clouds && !json_object_get(clouds, hosts))
		json_put(clouds, hosts, json_pack("{s:s}", "type", hosts));

	struct strings names = in->args.count ? in->args : json_sorted_keys(a, clouds);
	bool ready = clouds != NULL;

	for (size_t i = 0; clouds && i < names.count; i++) {
		const char *name = cloud_canonical_name(clouds, names.items[i]);
		const json_t *cloud = client_cloud_find(a, clouds, name, e);

		if (!cloud)
			return false;
		/* Nobody needs every cloud, so only those that were named, or the default, count.
		 */
		if (!report_cloud(in, name, cloud) &&
		    (in->args.count || str_eq(name, cloud_type_by_default->built_in.name)))
			ready = false;
	}
	if (clouds && in->args.count == 0)
		ready &= report_databases(in, e);
	in->exit_status = ready ? 0 : 1;
	return true;
}

const struct command cmd_doctor = {
	.name = "doctor",
	.usage = "[<cloud> ...]",
	.summary = "Check what this host needs for each cloud.",
	.help = "It says how to mend what is missing, and changes nothing. It fails if a cloud\n"
		"that you name is not usable; with none named, if the local cloud is not,\n"
		"or if the database of a controller on this host is damaged.\n",
	.max_args = ANY_NUMBER,
	.run = doctor,
};
