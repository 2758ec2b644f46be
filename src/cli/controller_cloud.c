#include "cli/controller_cloud.h"

#include "base/file.h"
#include "base/suggest.h"
#include "cli/target.h"
#include "cloud/local.h"
#include "spec/names.h"

const struct controller_cloud *const controller_clouds[] = {
	&local_cloud,
	NULL,
};

static const char *const unbuilt_clouds[] = {
	"aws",    "azure",    "google",    "localhost", "lxd",       "maas",
	"manual", "microk8s", "openstack", "oracle",    "unmanaged", "vsphere",
};

const struct controller_cloud *controller_cloud_find(struct arena *a, const char *name,
						     struct err *e)
{
	struct strings names = { 0 };
	for (const struct controller_cloud *const *cloud = controller_clouds; *cloud; cloud++) {
		if (str_eq((*cloud)->name, name))
			return *cloud;
		strings_add(a, &names, (*cloud)->name);
	}
	if (str_index(unbuilt_clouds, COUNT_OF(unbuilt_clouds), name) >= 0)
		err_set(e, ERR_NOT_IMPLEMENTED, "cloud \"%s\" is not built yet; Geas has: %s", name,
			strings_join(a, names, ", "));
	else
		err_set(e, ERR_NOT_FOUND, "unknown cloud \"%s\"%s", name,
			suggest_hint(a, name, names));
	return NULL;
}

static bool find_unregistered(struct arena *a, struct known_controller *controller, struct err *e)
{
	controller->cloud = &local_cloud;
	controller->uuid = local_owner(a, controller->directory, e);
	if (!controller->uuid && e->code == ERR_NOT_FOUND)
		return err_set(e, ERR_NOT_OWNED, "%s has no controller's mark, so it is left alone",
			       controller->directory);
	return controller->uuid != NULL;
}

bool known_controller_find(struct invocation *in, const char *name,
			   struct known_controller *controller, struct err *e)
{
	struct arena *a = in->arena;
	struct client_files files;
	if (!client_files_read(a, &files, e))
		return false;
	if (!name)
		name = target_controller_name(in, &files, NULL, e);
	if (!name)
		return false;
	*controller = (struct known_controller){
		.name = name,
		.juju_data = files.directory,
		.directory = client_local_directory(&files, name),
	};

	const json_t *entry = client_controller_find(&files, name, e);
	if (!entry)
		return controller_name_valid(name) && dir_exists(controller->directory) &&
		       find_unregistered(a, controller, e);
	controller->uuid = json_get_or(entry, "uuid", "");
	controller->cloud = controller_cloud_find(a, json_get_or(entry, "type", ""), e);
	return controller->cloud || err_wrap(e, "controller \"%s\"", name);
}

bool known_controller_forget(struct arena *a, const struct known_controller *controller,
			     struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	if (!client_edit_begin(a, &edit, e))
		return false;
	const json_t *entry = client_entry(&edit.files, FILE_CONTROLLERS, controller->name);
	if (str_eq(json_get_text(entry, "uuid"), controller->uuid))
		client_controller_remove(&edit.files, controller->name);
	return client_edit_commit(&edit, e);
}
