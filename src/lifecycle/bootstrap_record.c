#include "lifecycle/bootstrap_record.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "jujudata/clouds.h"

static char *record_path(struct arena *a, const struct known_controller *controller)
{
	return arena_printf(a, "%s/bootstrap/%s.json", controller->juju_data, controller->name);
}

static bool write_record(struct arena *a, const char *path, const json_t *record, struct err *e)
{
	const char *text = arena_printf(a, "%s\n", json_text(a, record));

	return dir_make(path_parent(a, path), 0700, e) &&
	       file_replace(path, text, strlen(text), 0600, SURVIVES_POWER_LOSS, e);
}

static json_t *read_record(struct arena *a, const char *path, struct err *e)
{
	const char *text = file_read(a, path, MIB, NULL, e);
	json_t *record = text ? json_parse(a, text, strlen(text), e) : NULL;

	if (text && !record)
		err_wrap(e, "%s", path);
	return record;
}

bool bootstrap_record_write(struct arena *a, const struct known_controller *controller,
			    struct err *e)
{
	SCOPED(client_edit_end) struct client_edit lock = { 0 };
	const char *path = record_path(a, controller);
	json_t *record = json_keep(a, json_object());

	if (!client_edit_begin(a, &lock, e))
		return false;
	if (file_exists(path))
		return err_set(e, ERR_ALREADY_EXISTS,
			       "%s already exists; if it is left from an earlier controller, remove"
			       " that with \"geas kill-controller %s\"",
			       path, controller->name);
	json_put_text(record, "uuid", controller->uuid);
	json_put_text(record, "model-uuid", controller->mark.model_uuid);
	json_put_text(record, "token", controller->mark.token);
	json_put_text(record, "cloud", controller->spec.name);
	json_put_nonempty(record, "region", controller->spec.region);
	json_put_nonempty(record, "project", controller->spec.project);
	json_put_nonempty(record, "credential", controller->spec.credential_name);
	json_object_set(record, "definition", controller->spec.definition);
	return write_record(a, path, record, e);
}

bool bootstrap_record_set_host(struct arena *a, const struct known_controller *controller,
			       const char *destination, struct err *e)
{
	const char *path = record_path(a, controller);
	json_t *record = read_record(a, path, e);

	if (!record)
		return false;
	json_object_del(record, "host");
	json_put_nonempty(record, "host", destination);
	return write_record(a, path, record, e);
}

bool bootstrap_record_read(struct arena *a, struct known_controller *controller, struct err *e)
{
	const json_t *record = read_record(a, record_path(a, controller), e);
	if (!record)
		return false;

	const char *cloud = json_get_or(record, "cloud", "");
	const char *name = json_get_text(record, "credential");
	const json_t *definition = json_object_get(record, "definition");
	json_t *credential = NULL;
	if (name && !client_credential_choose(a, cloud, definition, name, &(const char *){ 0 },
					      &credential, e))
		return false;
	controller->uuid = json_get_or(record, "uuid", "");
	controller->given_host = json_get_text(record, "host");
	controller->mark = (struct mark){ controller->uuid, json_get_text(record, "model-uuid"),
					  json_get_text(record, "token") };
	controller->spec = cloud_spec_make(a, cloud, definition, json_get_text(record, "region"),
					   name, credential);
	controller->spec.project = json_get_text(record, "project");
	return true;
}

bool bootstrap_record_remove(struct arena *a, const struct known_controller *controller,
			     struct err *e)
{
	const char *path = record_path(a, controller);
	const char *text = file_read(a, path, MIB, NULL, e);

	if (!text || !strstr(text, controller->uuid))
		return true;
	return unlink(path) == 0 || errno == ENOENT || err_errno(e, "cannot remove %s", path);
}
