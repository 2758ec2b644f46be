#include "jujudata/keys.h"

#include "base/file.h"
#include "jujudata/files.h"
#include "spec/ssh_key.h"

/* It is an Ed25519 key, but python-libjuju looks for this name and no other. */
#define OWN_KEY "ssh/juju_id_rsa"
#define PATH_KEY AUTHORIZED_KEYS "-path"
#define KEYS_FILE_LIMIT MIB

static const char *const user_keys[] = { "id_ed25519", "id_ecdsa", "id_rsa" };

static const char *public_half(struct arena *a, const char *private_path)
{
	return arena_printf(a, "%s.pub", private_path);
}

static bool make_own_pair(struct arena *a, const char *path, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit lock = { 0 };
	struct ssh_key_pair pair;

	if (!client_edit_begin(a, &lock, e))
		return false;
	/* The private half comes last, so that a pair is never seen half made. */
	return file_exists(path) ||
	       (dir_make(path_parent(a, path), 0700, e) &&
		ssh_key_generate(a, SSH_CLIENT_KEY_COMMENT, &pair, e) &&
		file_replace(public_half(a, path), pair.public_line, strlen(pair.public_line), 0600,
			     SURVIVES_POWER_LOSS, e) &&
		file_replace(path, pair.private_text, strlen(pair.private_text), 0600,
			     SURVIVES_POWER_LOSS, e));
}

/* Whether or not they exist. As in Juju, every pair in $JUJU_DATA/ssh counts. */
static struct strings private_paths(struct arena *a)
{
	struct strings names = { 0 }, paths = { 0 };
	struct err absent;
	const char *data = client_directory(a, &absent);
	const char *home = getenv("HOME");

	if (data && dir_list(a, path_join(a, data, "ssh"), &names, &absent))
		STRINGS_EACH (name, names)
			if (strings_contain(names, public_half(a, name)))
				strings_add(a, &paths, arena_printf(a, "%s/ssh/%s", data, name));
	for (size_t i = 0; home && i < COUNT_OF(user_keys); i++)
		strings_add(a, &paths, arena_printf(a, "%s/.ssh/%s", home, user_keys[i]));
	return paths;
}

static bool add_keys_of(struct arena *a, const char *path, struct strings *lines, struct err *e)
{
	const char *text = file_read(a, path, KEYS_FILE_LIMIT, NULL, e);
	struct ssh_keys keys = ssh_keys_parse(a, text);

	for (size_t i = 0; i < keys.count; i++)
		strings_add(a, lines, keys.items[i].line);
	return text && (keys.count || err_set(e, ERR_NOT_VALID, "%s holds no public key", path));
}

bool client_keys_authorize(struct arena *a, json_t *config, const json_t *defaults, struct err *e)
{
	const char *data = client_directory(a, e);
	const char *own = data ? path_join(a, data, OWN_KEY) : NULL;
	const char *chosen = json_get_text(config, PATH_KEY);
	struct strings lines = { 0 };

	if (!own || (!file_exists(own) && !make_own_pair(a, own, e)))
		return false;
	if (json_object_get(config, AUTHORIZED_KEYS))
		return !chosen || err_set(e, ERR_NOT_VALID,
					  "set " AUTHORIZED_KEYS " or " PATH_KEY ", but not both");
	if (chosen && !add_keys_of(a, chosen, &lines, e))
		return err_wrap(e, PATH_KEY);
	if (!chosen && json_object_get(defaults, AUTHORIZED_KEYS))
		return true;

	struct strings paths = chosen ? (struct strings){ 0 } : private_paths(a);
	STRINGS_EACH (path, paths)
		add_keys_of(a, public_half(a, path), &lines, &(struct err){ 0 });
	json_object_del(config, PATH_KEY);
	json_put_text(config, AUTHORIZED_KEYS, strings_join(a, lines, "\n"));
	return true;
}

void client_keys_offer(struct arena *a, struct strings *argv)
{
	/* Not by -i, which has no way to give a path with a % in it. */
	STRINGS_EACH (path, private_paths(a))
		if (file_exists(path))
			openssh_option(a, argv, "IdentityFile=%s", openssh_quote(a, path));
}

struct ssh_client client_ssh(struct arena *a)
{
	struct ssh_client client = { a,
				     path_join(a, client_directory(a, &(struct err){ 0 }), "ssh") };

	client_keys_offer(a, &client.key_options);
	return client;
}
