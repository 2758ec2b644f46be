#include "cloud/local/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fields.h"
#include "base/file.h"
#include "base/retry.h"
#include "cloud/local/address.h"
#include "cloud/local/driver.h"
#include "cloud/local/local.h"

#define LOCK_FILE "machines.lock"
#define SIZE_LIMIT MIB

static const struct field record_fields[] = {
	{ "controller-uuid", AT(struct sandbox, mark.controller_uuid), .required = true },
	{ "model-uuid", AT(struct sandbox, mark.model_uuid), .required = true },
	{ "token", AT(struct sandbox, mark.token), .required = true },
	{ "tag", AT(struct sandbox, tag), .required = true },
	{ "hostname", AT(struct sandbox, hostname), .required = true },
	{ "address", AT(struct sandbox, address), .required = true },
	{ "agent-conf", AT(struct sandbox, agent_conf), .required = true },
	{ "binary", AT(struct sandbox, binary) },
	{ "cloud", AT(struct sandbox, cloud), .omit_empty = true },
	{ "image", AT(struct sandbox, image), .omit_empty = true },
	{ "init", AT(struct sandbox, init), .omit_empty = true },
	{ "base", AT(struct sandbox, base), .omit_empty = true },
	{ "subnet", AT(struct sandbox, subnet), .omit_empty = true },
	{ "nics", AT(struct sandbox, nics), .omit_empty = true },
	{ "cores", AT(struct sandbox, cores), .omit_empty = true },
	{ "memory", AT(struct sandbox, memory), .omit_empty = true },
	{ "endpoints", AT(struct sandbox, endpoints), .omit_empty = true },
	{ 0 },
};

struct sandbox sandbox_at(struct arena *a, const char *controller_dir, const char *id)
{
	return (struct sandbox){
		.controller_dir = controller_dir,
		.id = arena_strdup(a, id),
		.directory = arena_printf(a, "%s/" MACHINES_DIR "/%s", controller_dir, id),
	};
}

char *sandbox_record_path(struct arena *a, const struct sandbox *s)
{
	return arena_printf(a, "%s" RECORD_SUFFIX, s->directory);
}

char *sandbox_process_path(struct arena *a, const struct sandbox *s)
{
	return path_join(a, s->directory, "supervisor.id");
}

char *sandbox_init_path(struct arena *a, const struct sandbox *s)
{
	return path_join(a, s->directory, "init.id");
}

const struct sandbox_driver *sandbox_driver(const struct sandbox *s)
{
	return cloud_type_get(str_or(s->cloud, local_cloud_type.name))->sandbox_driver;
}

bool sandbox_ids(struct arena *a, const char *controller_dir, struct strings *ids, struct err *e)
{
	struct strings names = { 0 };
	*ids = (struct strings){ 0 };
	if (!dir_list(a, path_join(a, controller_dir, MACHINES_DIR), &names, e))
		return e->code == ERR_NOT_FOUND;

	json_t *seen = json_keep(a, json_object());
	for (size_t i = 0; i < names.count; i++) {
		const char *id = names.items[i];
		if (strstr(id, RECORD_SUFFIX ".tmp-")) /* a record that is being written */
			continue;
		if (str_ends_with(id, RECORD_SUFFIX))
			id = arena_strndup(a, id, strlen(id) - strlen(RECORD_SUFFIX));
		if (json_object_get(seen, id))
			continue;
		json_object_set_new_nocheck(seen, id, json_true());
		strings_add(a, ids, id);
	}
	return true;
}

bool sandbox_read(struct arena *a, struct sandbox *s, struct err *e)
{
	const char *path = sandbox_record_path(a, s);
	size_t length = 0;
	const char *text = file_read(a, path, SIZE_LIMIT, &length, e);
	if (!text)
		return false;

	struct sandbox read = *s;
	const json_t *record = json_parse(a, text, length, e);
	if (!record || !fields_decode(a, record, record_fields, &read, e))
		return err_set(e, ERR_NOT_VALID, "%s: %s", path, e->msg);
	if (!sandbox_driver(&read))
		return err_set(e, ERR_NOT_VALID, "%s: unknown cloud \"%s\"", path, read.cloud);
	*s = read;
	return true;
}

bool sandbox_write(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *record = json_keep(&a, fields_encode(json_object(), record_fields, s));
	const char *text = arena_printf(&a, "%s\n", json_text(&a, record));
	return dir_make(path_parent(&a, s->directory), 0700, e) &&
	       file_replace(sandbox_record_path(&a, s), text, strlen(text), 0600,
			    SURVIVES_POWER_LOSS, e);
}

bool sandbox_erase(const struct sandbox *s, int lock, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct sandbox_driver *driver = sandbox_driver(s);

	if (driver->erase && !driver->erase(s, lock, e))
		return false;
	if (!tree_remove(s->directory, e) || !tree_remove(sandbox_record_path(&a, s), e))
		return false;
	address_release(s);
	return true;
}

/* One byte of a shared file, because a lock file of its own would vanish with the machine. */
int sandbox_lock(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = path_join(&a, s->controller_dir, LOCK_FILE);
	struct flock range = {
		.l_type = F_WRLCK,
		.l_start = (off_t)crc32_z(0, (const Bytef *)s->id, strlen(s->id)),
		.l_len = 1,
	};
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	/* A wait in the kernel could not be cancelled. */
	struct retry retry = { 1, SECOND / 20, .deadline = INT64_MAX };

	while (fd >= 0 && fcntl(fd, F_OFD_SETLK, &range) != 0)
		if (errno != EAGAIN || !retry_pause(&retry))
			fd_close(&fd);
	if (fd < 0)
		err_errno(e, "cannot lock %s", path);
	return fd;
}
