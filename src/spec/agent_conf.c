#include "spec/agent_conf.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/fields.h"
#include "base/file.h"
#include "spec/account.h"
#include "spec/ssh_key.h"

/* Rises only when an older agent would misread the file; new keys alone do not count. */
#define FORMAT 1
#define SIZE_LIMIT MIB

static const struct field identity_fields[] = {
	{ "controller-uuid", AT(struct agent_identity, controller_uuid), .required = true },
	{ "model-uuid", AT(struct agent_identity, model_uuid), .required = true },
	{ "machine", AT(struct agent_identity, machine), .required = true },
	{ "password", AT(struct agent_identity, password), .required = true },
	{ "ca-cert", AT(struct agent_identity, ca_cert), .required = true },
	{ "api-addresses", AT(struct agent_identity, api_addresses), .required = true },
	{ 0 },
};

char *agent_conf_path(struct arena *a, const char *tag)
{
	return arena_printf(a, JUJU_AGENTS_DIR "/%s/" AGENT_CONF, tag);
}

char *agent_binary_path(struct arena *a, const char *tag)
{
	return arena_printf(a, JUJU_TOOLS_DIR "/%s/jujud", tag);
}

char *agent_log_path(struct arena *a, const char *tag)
{
	return arena_printf(a, JUJU_LOG_DIR "/%s.log", tag);
}

/* The user that 3.6.100 made is not in the logs' group, and must go on reading them. */
static bool find_reader_group(gid_t *group)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct account reader;
	struct err absent;
	bool has_reader = false;
	bool found = account_log_group(SSH_USER, group, &has_reader);

	if (has_reader || !account_find(&a, "/etc/passwd", SSH_USER, &reader, &absent))
		return found;
	*group = reader.gid;
	return true;
}

int agent_log_open(const char *path)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640);
	gid_t group;

	/* Where the group cannot be given, as in a rootless sandbox, the log is still wanted. */
	if (fd >= 0 && lseek(fd, 0, SEEK_END) == 0 && find_reader_group(&group))
		(void)!fchown(fd, (uid_t)-1, group);
	return fd;
}

char *agent_conf_format(struct arena *a, const struct agent_identity *identity)
{
	json_t *conf = json_keep(a, json_object());
	json_put_int(conf, "format", FORMAT);
	fields_encode(conf, identity_fields, identity);
	return arena_printf(a, "%s\n", json_text(a, conf));
}

bool agent_conf_read(struct arena *a, const char *path, struct agent_identity *identity,
		     struct err *e)
{
	size_t length = 0;
	const char *text = file_read(a, path, SIZE_LIMIT, &length, e);
	if (!text)
		return false;
	const json_t *conf = json_parse(a, text, length, e);
	if (!conf)
		return err_wrap(e, "%s", path);

	long long format = json_get_int(conf, "format");
	if (format != FORMAT)
		return err_set(e, ERR_NOT_SUPPORTED, "%s has format %lld, and this agent reads %d",
			       path, format, FORMAT);
	*identity = (struct agent_identity){ 0 };
	return fields_decode(a, conf, identity_fields, identity, e) || err_wrap(e, "%s", path);
}
