/* restore-backup, wherever the controller lives. */
#include <fcntl.h>

#include "base/file.h"
#include "cloud/local/local.h"
#include "controller/backup/backup.h"
#include "controller/directory/controller.h"
#include "controller/directory/directory.h"
#include "jujudata/endpoints.h"
#include "lifecycle/bootstrap_record.h"
#include "lifecycle/local_controller.h"
#include "lifecycle/machine.h"
#include "lifecycle/restore_site.h"
#include "model/access/password.h"
#include "model/access/user.h"
#include "spec/constraints.h"
#include "spec/names.h"

struct restore {
	struct lifecycle *lc;
	struct backup backup;
	struct known_controller controller;
	bool is_registered, is_local;
	const json_t *binaries;
	struct site_request request;
	struct restore_site site;
	json_t *terms;            /* see backup_restore */
	const char *new_password; /* of admin, for a client that has no account of its own */
};

static const char *name_of(const struct client_files *files, const char *uuid)
{
	STRINGS_EACH (name, client_controller_names(files))
		if (str_eq(json_get_text(client_entry(files, FILE_CONTROLLERS, name), "uuid"),
			   uuid))
			return name;
	return NULL;
}

static bool find_controller(struct restore *r, const struct client_files *files, struct err *e)
{
	const char *uuid = json_get_text(r->backup.metadata, "controller-uuid");
	const char *registered = name_of(files, uuid);
	const char *name =
		str_or(registered, json_get_or(r->backup.metadata, "controller-name", ""));

	if (!controller_name_valid(name))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a controller's name", name);
	if (!registered && client_entry(files, FILE_CONTROLLERS, name))
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"the backup is of controller \"%s\" (%s), but another has that name here",
			name, uuid);
	r->is_registered = registered != NULL;
	r->controller = known_controller_named(files, name);
	r->controller.uuid = uuid;

	const struct cloud_type *type =
		cloud_type_get(json_get_text(r->backup.metadata, "cloud-type"));
	r->is_local = type->is_local;
	if (r->is_local) {
		r->controller.cloud = type;
		return true;
	}

	struct known_controller recalled = r->controller;
	if (!bootstrap_record_read(r->lc->arena, &recalled, e))
		return e->code == ERR_NOT_FOUND;
	if (!str_eq(recalled.uuid, uuid))
		return true;
	r->controller = recalled;
	return known_controller_set_cloud(&r->controller, recalled.spec.type, e);
}

static bool password_fits(struct arena *a, const char *hash, const char *password)
{
	if (password_is_generated(hash))
		return password_matches(a, hash, password);
	return password_hashes_equal(
		hash, password_hash_chosen(a, password_setting_of(a, hash), password));
}

/* Whoever can restore is root on the controller's machine, so this gives away nothing. */
static bool plan_login(struct restore *r, const json_t *account, struct err *e)
{
	struct arena *a = r->lc->arena;
	const char *user = json_get_text(account, "user");
	const char *password = json_get_text(account, "password");
	const char *hash = json_get_text(r->request.backup, "password-hash");

	if (!hash || str_empty(password)) {
		user = ADMIN_USER;
		r->new_password = random_secret(random_system(), a);
		hash = password_hash_generated(a, r->new_password);
	} else if (password_fits(a, hash, password)) {
		return true;
	} else {
		hash = password_hash_chosen(a, password_new_setting(a, random_system()), password);
	}
	json_put_text(r->terms, "user", user);
	json_put_text(r->terms, "password-hash", hash);
	return !str_empty(hash) || err_set(e, ERR_INTERNAL, "cannot hash the password");
}

static bool plan(struct restore *r, const char *archive, const char *placement, struct err *e)
{
	struct arena *a = r->lc->arena;
	struct client_files files;

	if (!client_files_read(a, &files, e) ||
	    !backup_open(a, archive, path_join(a, files.directory, LOCAL_CONTROLLERS_DIR),
			 &r->backup, e) ||
	    !find_controller(r, &files, e))
		return false;

	const json_t *entry = client_entry(&files, FILE_CONTROLLERS, r->controller.name);
	const json_t *account =
		entry ? client_entry(&files, FILE_ACCOUNTS, r->controller.name) : NULL;
	const json_t *backup = backup_describe(a, &r->backup, json_get_text(account, "user"), e);
	if (!backup)
		return false;
	r->request = (struct site_request){ &r->controller, backup, placement };
	r->terms = json_keep(a, json_object());
	if (!backup_check_files(r->backup.directory, e))
		say_warning(r->lc, "in the backup, %s", e->msg);
	if (!plan_login(r, account, e))
		return false;
	if (r->is_local && placement)
		return err_set(e, ERR_USAGE,
			       "a local controller is restored here, so it has no --to");
	if (r->is_local)
		return backup_check_target(&r->backup, r->controller.directory, e);

	r->controller.hosts = endpoints_hosts(a, entry ? entry : backup);
	r->request.answers = endpoints_answer(a, entry ? entry : backup);
	r->request.architecture = json_get_or(r->backup.metadata, "architecture", "");
	r->request.binary = controller_binary(r->binaries, r->request.architecture, e);
	if (!r->request.binary || !restore_site_choose(r->lc, &r->request, &r->site, e))
		return false;

	const char *found = hardware_architecture(a, r->site.instance.hardware);
	return !found || str_eq(found, r->request.architecture) ||
	       err_set(e, ERR_NOT_SUPPORTED, "%s is %s, and the backup is of a controller on %s",
		       r->site.address, found, r->request.architecture);
}

/* The database of a controller that is not local comes as a backup does. */
static const char *fetch_store(struct restore *r, struct err *e)
{
	struct arena *a = r->lc->arena;
	const char *path = path_join(a, r->backup.directory, "present.tar.gz");
	SCOPED(fd_close) int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
	struct backup present;

	if (!r->request.answers)
		return err_null(e, ERR_UNREACHABLE, "it does not answer");
	if (!r->lc->download_database(r->lc, r->controller.name, fd, e) ||
	    !backup_open(a, path, r->backup.directory, &present, e))
		return NULL;
	return path_join(a, present.directory, STORE_FILE);
}

static const char *login_change(const struct restore *r)
{
	const char *user = json_get_text(r->terms, "user");

	if (r->new_password)
		return ADMIN_USER " gets a new password, which is saved in accounts.yaml";
	return user ? arena_printf(r->lc->arena, "%s keeps the password that this client has", user)
		    : NULL;
}

static bool describe_changes(struct restore *r, json_t *changes, struct err *e)
{
	static const char *const places[] = {
		[SITE_OWN] = "on its machine",
		[SITE_GIVEN_HOST] = "on the new host",
		[SITE_NEW_INSTANCE] = "on a new instance",
	};
	struct arena *a = r->lc->arena;
	json_t *change = json_push(changes, json_pack("{s:s, s:s, s:s}", "action", "change", "kind",
						      "controller", "name", r->controller.name));
	json_t *details = json_child_array(change, "details");

	json_push(details, json_sprintf("restarts as of %s, at version %s",
					json_get_or(r->backup.metadata, "started", ""),
					json_get_or(r->backup.metadata, "version", "")));
	if (!r->is_local)
		json_push(details, json_sprintf("%s at %s", places[r->site.kind], r->site.address));
	if (login_change(r))
		json_push(details, json_from_text(login_change(r)));

	const char *store = r->is_local ? controller_newest_store(a, r->controller.directory)
					: fetch_store(r, e);
	if (store && backup_compare(&r->backup, store, changes, e))
		return true;
	json_push(details,
		  json_from_text(arena_printf(
			  a, "all of the backup is listed, as its present state is unknown: %s",
			  e->msg)));
	return backup_compare(&r->backup, NULL, changes, e);
}

/* The client may have lost its files too. */
static bool update_client(const struct restore *r, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	const char *name = r->controller.name;

	if (!client_edit_begin(r->lc->arena, &edit, e))
		return false;
	if (!r->is_registered) {
		client_controller_remove(&edit.files, name);

		json_t *entry = client_entry_make(&edit.files, FILE_CONTROLLERS, name);
		json_put_text(entry, "uuid", r->controller.uuid);
		json_put_text(entry, "type", json_get_text(r->backup.metadata, "cloud-type"));
		STRINGS_EACH (key, STRINGS_OF("api-endpoints", "ca-cert", "cloud", "region"))
			json_object_set(entry, key, json_object_get(r->request.backup, key));
		if (str_empty(client_current_controller(&edit.files)))
			client_set_current_controller(&edit.files, name);
	}
	if (r->new_password)
		client_admin_put(&edit.files, name, r->new_password);
	return client_edit_commit(&edit, e);
}

/* The directory may be lost or damaged. backup_check_target has seen that it is no other's. */
static bool claim_directory(struct arena *a, const struct known_controller *controller,
			    struct err *e)
{
	const char *directory = controller->directory;

	if (local_owner(a, directory, e))
		return true;
	return dir_make(directory, 0700, e) &&
	       tree_remove(path_join(a, directory, LOCAL_BINARY), e) &&
	       local_prepare(directory, controller->uuid, controller->juju_data, e);
}

static bool restore_here(struct restore *r, struct err *e)
{
	return claim_directory(r->lc->arena, &r->controller, e) &&
	       local_controller_restore(&r->controller, &r->backup, r->terms, e) &&
	       update_client(r, e) && local_controller_start(r->lc, &r->controller, e);
}

bool restore_controller(struct lifecycle *lc, const char *archive, const char *placement,
			const json_t *binaries, json_t *preview, struct err *e)
{
	struct restore r = { lc, .binaries = binaries };

	if (!plan(&r, archive, placement, e))
		return false;
	if (preview)
		return describe_changes(&r, preview, e);
	if (r.is_local ? !restore_here(&r, e)
		       : !restore_remote(lc, &r.request, &r.site, archive, r.terms, e) ||
				 !update_client(&r, e))
		return false;
	if (!lifecycle_await_login(
		    lc, &(struct admin_login){ r.controller.name, .refresh_models = true }, e))
		return err_wrap(e, "the backup is restored, but logging in failed");
	if (login_change(&r))
		say_info(lc, "User %s.", login_change(&r));
	say_info(lc,
		 "Controller \"%s\" is restored to %s. `geas audit` lists whatever was made since.",
		 r.controller.name, json_get_or(r.backup.metadata, "started", ""));
	return true;
}
