#include "jujudata/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/retry.h"
#include "base/suggest.h"
#include "spec/access.h"
#include "spec/names.h"

#define LOCK_PATIENCE MINUTE
#define CHANGED_CONTROLLER "has-controller-changed-on-previous-switch"

static const char *const file_names[CLIENT_FILE_COUNT] = {
	[FILE_CONTROLLERS] = "controllers.yaml",
	[FILE_ACCOUNTS] = "accounts.yaml",
	[FILE_MODELS] = "models.yaml",
};

const char *client_directory(struct arena *a, struct err *e)
{
	const char *path = getenv("JUJU_DATA");
	const char *data_home = getenv("XDG_DATA_HOME");
	const char *home = getenv("HOME");

	if (str_empty(path) && !str_empty(data_home))
		path = path_join(a, data_home, "juju");
	if (str_empty(path) && !str_empty(home))
		path = path_join(a, home, ".local/share/juju");
	if (str_empty(path))
		return err_null(e, ERR_NOT_FOUND,
				"cannot find the client's files: set JUJU_DATA or HOME");
	if (path[0] != '/') {
		SCOPED(free_pointer) char *here = getcwd(NULL, 0);

		if (!here) {
			err_errno(e, "cannot find %s", path);
			return NULL;
		}
		path = path_join(a, here, path);
	}
	return arena_printf(a, "/%s", strings_join(a, strings_split(a, path, "/"), "/"));
}

/* flock has no timeout, and a holder that was suspended must not hang us without a word. */
static bool take_lock(int fd, int operation, const char *directory, struct err *e)
{
	struct retry retry = { 1, 16, .patience = LOCK_PATIENCE };

	while (flock(fd, operation | LOCK_NB) != 0) {
		if (errno != EWOULDBLOCK)
			return err_errno(e, "cannot lock %s", directory);
		if (!retry_pause(&retry))
			return err_set(e, ERR_TIMEOUT, "another process keeps %s locked",
				       directory);
	}
	return true;
}

/*
 * Geas locks the directory itself. Juju locks a file in the temporary directory, which is there
 * only if a Juju shares these files. -1 if it is not, or if another user made it.
 */
static int open_juju_lock(struct arena *a, const char *directory)
{
	const char *controllers = path_join(a, directory, file_names[FILE_CONTROLLERS]);
	const char *hash = sha256_hex(a, controllers, strlen(controllers));
	const char *path = arena_printf(a, "%s/juju-store-lock-%s",
					str_or(getenv("TMPDIR"), "/tmp"), str_hex(a, hash, 8));
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	struct stat info;

	if (fd >= 0 && (fstat(fd, &info) != 0 || info.st_uid != geteuid()))
		fd_close(&fd);
	return fd;
}

/* Juju reads these as text, even where YAML sees a number: `password: 0123`. */
static void restore_text(const struct yaml_node *mapping)
{
	YAML_EACH (member, mapping) {
		if (member->key && member->text && !json_is_string(member->value) &&
		    str_has_word("current-controller user password", member->key))
			json_put_text(mapping->value, member->key, member->text);
	}
}

static const struct yaml_node *read_yaml(struct arena *a, const char *path, struct err *e)
{
	struct yaml_input input = { .source = path, .last_key_wins = true };

	input.bytes = file_read(a, path, YAML_MAX_BYTES, &input.length, e);
	if (!input.bytes && e->code == ERR_NOT_FOUND)
		input.bytes = "";
	return input.bytes ? yaml_read(a, input, e) : NULL;
}

static json_t *read_document(struct arena *a, const char *path, struct err *e)
{
	const struct yaml_node *root = read_yaml(a, path, e);
	const struct yaml_node *controllers = yaml_get(root, "controllers");

	if (!root || !yaml_expect_mapping(root, e) || !yaml_expect_mapping(controllers, e))
		return NULL;
	YAML_EACH (entry, controllers) {
		if (!yaml_expect_mapping(entry, e) ||
		    !yaml_expect_mapping(yaml_get(entry, "models"), e))
			return NULL;
		restore_text(entry);
	}
	restore_text(root);
	return yaml_is_null(root) ? json_keep(a, json_object()) : root->value;
}

static bool read_documents(struct client_files *files, struct err *e)
{
	for (size_t i = 0; i < CLIENT_FILE_COUNT; i++) {
		const char *path = path_join(files->arena, files->directory, file_names[i]);

		files->documents[i] = read_document(files->arena, path, e);
		if (!files->documents[i])
			return false;
	}
	return true;
}

bool client_files_read(struct arena *a, struct client_files *files, struct err *e)
{
	*files = (struct client_files){ .arena = a, .directory = client_directory(a, e) };
	if (!files->directory)
		return false;

	SCOPED(fd_close) int lock = open(files->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (lock < 0 && errno != ENOENT)
		return err_errno(e, "cannot read %s", files->directory);
	return (lock < 0 || take_lock(lock, LOCK_SH, files->directory, e)) &&
	       read_documents(files, e);
}

bool client_edit_begin(struct arena *a, struct client_edit *edit, struct err *e)
{
	const char *directory = client_directory(a, e);

	if (!directory || !dir_make(directory, 0700, e))
		return false;
	edit->files = (struct client_files){ .arena = a, .directory = directory };
	edit->lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (edit->lock < 0)
		return err_errno(e, "cannot read %s", directory);
	edit->juju_lock = open_juju_lock(a, directory);
	edit->locked = true;

	if (!take_lock(edit->lock, LOCK_EX, directory, e) ||
	    (edit->juju_lock >= 0 && !take_lock(edit->juju_lock, LOCK_EX, directory, e)) ||
	    !read_documents(&edit->files, e))
		return false;
	for (size_t i = 0; i < CLIENT_FILE_COUNT; i++)
		edit->originals[i] = json_keep(a, json_deep_copy(edit->files.documents[i]));
	return true;
}

static bool replace_document(struct client_edit *edit, const char *name, const json_t *document,
			     enum durability durability, struct err *e)
{
	const char *path = path_join(edit->files.arena, edit->files.directory, name);
	/* A file that is a link, as into a dotfiles repository, stays one. */
	SCOPED(free_pointer) char *linked = realpath(path, NULL);
	const char *text = yaml_format(edit->files.arena, document, YAML_AS_INSERTED);

	return file_replace(linked ? linked : path, text, strlen(text), 0600, durability, e);
}

static bool write_document(struct client_edit *edit, enum client_file file, struct err *e)
{
	json_t *document = edit->files.documents[file];
	/* The controller can list its models again, but not give back a password. */
	enum durability durability = file == FILE_MODELS ? SURVIVES_CRASH : SURVIVES_POWER_LOSS;

	if (json_equal(document, edit->originals[file]))
		return true;
	if (!replace_document(edit, file_names[file], document, durability, e))
		return false;
	edit->originals[file] = json_keep(edit->files.arena, json_deep_copy(document));
	return true;
}

const struct yaml_node *client_document_read(struct arena *a, const char *name, struct err *e)
{
	const char *directory = client_directory(a, e);
	return directory ? read_yaml(a, path_join(a, directory, name), e) : NULL;
}

bool client_document_write(struct client_edit *edit, const char *name, const json_t *document,
			   struct err *e)
{
	return replace_document(edit, name, document, SURVIVES_POWER_LOSS, e);
}

/* We keep no cookies, but python-libjuju fails unless each controller has a jar. */
static bool write_cookie_jars(const struct client_edit *edit, struct err *e)
{
	struct arena *a = edit->files.arena;
	const char *jars = path_join(a, edit->files.directory, "cookies");
	const json_t *before = json_object_get(edit->originals[FILE_CONTROLLERS], "controllers");
	const json_t *after =
		json_object_get(edit->files.documents[FILE_CONTROLLERS], "controllers");

	JSON_EACH_KEY (name, entry, before)
		if (!json_object_get(after, name) && controller_name_valid(name))
			unlink(arena_printf(a, "%s/%s.json", jars, name));
	JSON_EACH_KEY (name, entry, after) {
		const char *jar = arena_printf(a, "%s/%s.json", jars, name);

		if (json_object_get(before, name) || file_exists(jar))
			continue;
		if (!dir_make(jars, 0700, e) ||
		    !file_replace(jar, "[]\n", 3, 0600, SURVIVES_CRASH, e))
			return false;
	}
	return true;
}

bool client_edit_commit(struct client_edit *edit, struct err *e)
{
	/* In this order, a crash never leaves a new controller without its account. */
	return write_document(edit, FILE_ACCOUNTS, e) && write_document(edit, FILE_MODELS, e) &&
	       write_cookie_jars(edit, e) && write_document(edit, FILE_CONTROLLERS, e);
}

void client_edit_end(struct client_edit *edit)
{
	if (!edit->locked)
		return;
	fd_close(&edit->juju_lock);
	fd_close(&edit->lock);
	edit->locked = false;
}

/* A key with nothing after it holds null, which is as good as absent. */
static json_t *mapping_under(json_t *object, const char *key)
{
	if (!json_is_object(json_object_get(object, key)))
		json_put(object, key, json_object());
	return json_object_get(object, key);
}

static json_t *entries(const struct client_files *files, enum client_file file)
{
	return json_object_get(files->documents[file], "controllers");
}

json_t *client_entry(const struct client_files *files, enum client_file file,
		     const char *controller)
{
	return json_object_get(entries(files, file), controller);
}

json_t *client_entry_make(struct client_files *files, enum client_file file, const char *controller)
{
	return mapping_under(mapping_under(files->documents[file], "controllers"), controller);
}

void client_admin_put(struct client_files *files, const char *controller, const char *password)
{
	json_t *account = client_entry_make(files, FILE_ACCOUNTS, controller);

	json_put_text(account, "user", ADMIN_USER);
	json_put_text(account, "password", password);
	json_put_text(account, "last-known-access", "superuser");
}

struct strings client_controller_names(const struct client_files *files)
{
	return json_sorted_keys(files->arena, entries(files, FILE_CONTROLLERS));
}

json_t *client_controller_find(const struct client_files *files, const char *controller,
			       struct err *e)
{
	json_t *entry = client_entry(files, FILE_CONTROLLERS, controller);

	if (!entry)
		err_set(e, ERR_NOT_FOUND, "controller %s not found%s", controller,
			suggest_hint(files->arena, controller, client_controller_names(files)));
	return entry;
}

void client_controller_remove(struct client_files *files, const char *controller)
{
	/* The argument may be the very text that is about to be freed. */
	const char *name = arena_strdup(files->arena, controller);

	if (str_eq(client_current_controller(files), name))
		client_set_current_controller(files, NULL);
	for (size_t i = 0; i < CLIENT_FILE_COUNT; i++)
		json_object_del(entries(files, i), name);
}

const char *client_current_controller(const struct client_files *files)
{
	return str_or(json_get_text(files->documents[FILE_CONTROLLERS], "current-controller"),
		      NULL);
}

static void put_or_delete(json_t *object, const char *key, const char *text)
{
	if (text)
		json_put_text(object, key, text);
	else
		json_object_del(object, key);
}

void client_set_current_controller(struct client_files *files, const char *controller)
{
	put_or_delete(files->documents[FILE_CONTROLLERS], "current-controller", controller);
}

json_t *client_models(const struct client_files *files, const char *controller)
{
	return json_object_get(client_entry(files, FILE_MODELS, controller), "models");
}

const char *client_model_uuid(const struct client_files *files, const char *controller,
			      const char *model)
{
	return json_get_text(json_object_get(client_models(files, controller), model), "uuid");
}

void client_model_put(struct client_files *files, const char *controller, const char *model,
		      const char *uuid)
{
	json_t *models = mapping_under(client_entry_make(files, FILE_MODELS, controller), "models");
	json_t *entry = mapping_under(models, model);

	json_put_text(entry, "uuid", uuid);
	if (!json_object_get(entry, "type"))
		json_put_text(entry, "type", "iaas");
	if (!json_object_get(entry, "branch"))
		json_put_text(entry, "branch", "master");
}

void client_model_remove(struct client_files *files, const char *controller, const char *model)
{
	const char *name = arena_strdup(files->arena, model);

	if (str_eq(client_current_model(files, controller), name))
		client_set_current_model(files, controller, NULL);
	json_object_del(client_models(files, controller), name);
}

const char *client_current_model(const struct client_files *files, const char *controller)
{
	return str_or(json_get_text(client_entry(files, FILE_MODELS, controller), "current-model"),
		      NULL);
}

void client_set_current_model(struct client_files *files, const char *controller, const char *model)
{
	put_or_delete(client_entry_make(files, FILE_MODELS, controller), "current-model", model);
}

void client_switch(struct client_files *files, const char *controller, const char *model)
{
	json_t *document = files->documents[FILE_CONTROLLERS];
	const char *old_controller = client_current_controller(files);
	const char *old_model = client_current_model(files, controller);
	bool changes_controller = !str_eq(controller, old_controller);
	bool changes_model = model && !str_eq(model, old_model);

	if (changes_model) {
		put_or_delete(client_entry_make(files, FILE_MODELS, controller), "previous-model",
			      old_model);
		client_set_current_model(files, controller, model);
	}
	if (changes_controller) {
		put_or_delete(document, "previous-controller", old_controller);
		client_set_current_controller(files, controller);
		json_put_bool(document, CHANGED_CONTROLLER, true);
	} else if (changes_model) {
		json_object_del(document, CHANGED_CONTROLLER);
	}
}

void client_previous(const struct client_files *files, const char **controller, const char **model)
{
	const json_t *document = files->documents[FILE_CONTROLLERS];
	const char *current = client_current_controller(files);

	*controller = *model = NULL;
	if (json_get_bool(document, CHANGED_CONTROLLER)) {
		*controller = json_get_text(document, "previous-controller");
	} else if (current) {
		*model = json_get_text(client_entry(files, FILE_MODELS, current), "previous-model");
		*controller = *model ? current : NULL;
	}
}

char *client_local_directory(const struct client_files *files, const char *controller)
{
	return arena_printf(files->arena, "%s/" LOCAL_CONTROLLERS_DIR "/%s", files->directory,
			    controller);
}
