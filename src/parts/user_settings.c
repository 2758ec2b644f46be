#include "parts/user_settings.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include "base/file.h"

#define CONFIG_LIMIT MIB
#define HOST_CERTIFICATES "/etc/ssl/certs/ca-certificates.crt"

/* Only where packages come from. What is installed, and where, is the project's to say. */
static const char passed[] =
	"PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_NO_INDEX PIP_FIND_LINKS PIP_TRUSTED_HOST PIP_CERT "
	"PIP_CLIENT_CERT PIP_PROXY PIP_RETRIES PIP_TIMEOUT PIP_DEFAULT_TIMEOUT "
	"UV_INDEX UV_INDEX_* UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_INSECURE_HOST "
	"UV_HTTP_* UV_OFFLINE UV_CONFIG_FILE POETRY_HTTP_BASIC_* POETRY_REPOSITORIES_* "
	"SSL_CERT_FILE SSL_CLIENT_CERT REQUESTS_CA_BUNDLE GIT_SSL_CAINFO NETRC "
	"GIT_CONFIG_COUNT GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_* GIT_CONFIG_GLOBAL "
	"http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY";

/* Neither tool reads the other's settings. The first name is set from the second if it is unset. */
static const struct {
	const char *name, *from, *separator;
} counterparts[] = {
	{ "PIP_INDEX_URL", "UV_DEFAULT_INDEX", " " },
	{ "PIP_INDEX_URL", "UV_INDEX_URL", " " },
	{ "PIP_EXTRA_INDEX_URL", "UV_EXTRA_INDEX_URL", " " },
	{ "UV_INDEX_URL", "PIP_INDEX_URL", " " },
	{ "UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL", " " },
	{ "UV_FIND_LINKS", "PIP_FIND_LINKS", "," },
	{ "UV_INSECURE_HOST", "PIP_TRUSTED_HOST", " " },
	{ "SSL_CLIENT_CERT", "PIP_CLIENT_CERT", " " },
	{ "http_proxy", "HTTP_PROXY", " " },
	{ "https_proxy", "HTTPS_PROXY", " " },
	{ "http_proxy", "PIP_PROXY", " " },
	{ "https_proxy", "PIP_PROXY", " " },
};

#define CERTIFICATE_VARIABLES \
	STRINGS_OF("PIP_CERT", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO")

static const char *in_home(struct arena *a, const char *path)
{
	return path_join(a, str_or(getenv("HOME"), "/nonexistent"), path);
}

/* The sandbox has another home, and starts in another directory. */
static const char *with_absolute_paths(struct arena *a, const char *value)
{
	struct strings words = strings_split(a, value, " \n");

	for (const char **word = words.items; word < words.items + words.count; word++) {
		const char *path = str_after(*word, "~/") ? in_home(a, *word + 2) : *word;

		*word = arena_defer(a, free, realpath(path, NULL)) ?: path;
	}
	return strings_join(a, words, " ");
}

static void set_if_passed(struct arena *a, json_t *environment, const char *name, const char *value)
{
	if (str_has_word("PIP_FIND_LINKS UV_FIND_LINKS PIP_CERT PIP_CLIENT_CERT", name))
		value = with_absolute_paths(a, value);
	STRINGS_EACH (pattern, strings_split(a, passed, " "))
		if (fnmatch(pattern, name, 0) == 0)
			json_put_nonempty(environment, name, value);
}

static const char *in_config(struct arena *a, const char *path)
{
	return path_join(a, str_or(getenv("XDG_CONFIG_HOME"), in_home(a, ".config")), path);
}

/* index-url is PIP_INDEX_URL. */
static const char *variable_of(struct arena *a, const char *key)
{
	char *name = arena_printf(a, "PIP_%s", str_trim(a, key));

	for (char *c = name; *c; c++)
		*c = *c == '-' ? '_' : (char)toupper((unsigned char)*c);
	return name;
}

/* Adds {SECTION: {VARIABLE: VALUE}}. An indented line continues a value. */
static void parse_pip_conf(struct arena *a, const char *text, json_t *sections)
{
	json_t *section = NULL;
	const char *name = NULL;

	STRINGS_EACH (whole, strings_split(a, str_skip_bom(text), "\r\n")) {
		const char *line = str_trim(a, whole);
		size_t key_length = strcspn(line, "=:");

		if (!*line || strchr("#;", *line))
			continue;
		if (name && isspace((unsigned char)*whole)) {
			const char *longer =
				arena_printf(a, "%s %s", json_get_text(section, name), line);
			json_put_text(section, name, str_trim(a, longer));
		} else if (*line == '[') {
			section = json_child_object(sections, line);
			name = NULL;
		} else if (section && line[key_length]) {
			name = variable_of(a, arena_strndup(a, line, key_length));
			json_put_text(section, name, str_trim(a, line + key_length + 1));
		}
	}
}

/* In pip's order, in which a later file wins. */
static bool read_pip_conf(struct arena *a, json_t *environment, struct err *e)
{
	const char *named = str_or(getenv("PIP_CONFIG_FILE"), "");
	bool reads_home = !file_exists(named);
	json_t *sections = json_keep(a, json_object());

	if (str_eq(named, "/dev/null"))
		return true;
	STRINGS_EACH (path, STRINGS_OF("/etc/xdg/pip/pip.conf", "/etc/pip.conf",
				       reads_home ? in_home(a, ".pip/pip.conf") : "",
				       reads_home ? in_config(a, "pip/pip.conf") : "", named)) {
		const char *text =
			access(path, R_OK) == 0 ? file_read(a, path, CONFIG_LIMIT, NULL, e) : "";

		if (!text)
			return false;
		parse_pip_conf(a, text, sections);
	}
	STRINGS_EACH (section, STRINGS_OF("[global]", "[install]"))
		JSON_EACH_KEY (name, value, json_object_get(sections, section))
			set_if_passed(a, environment, name, json_string_value(value));
	return true;
}

static void lend(json_t *lent, const char *target, const char *source)
{
	if (access(source, R_OK) == 0)
		json_put_text(lent, target, source);
}

/* Each path or file: URL in a setting means the same in the sandbox. */
static void lend_named_paths(struct arena *a, const json_t *environment, json_t *lent)
{
	JSON_EACH_KEY (name, value, environment) {
		STRINGS_EACH (word, strings_split(a, json_string_value(value), " ,")) {
			/* git's url.PLACE.insteadOf */
			const char *place =
				str_replace(a, str_after(word, "url.") ?: word, ".insteadOf", "");
			const char *path = str_after(place, "file://") ?: place;

			if (*path == '/' && path[1] && !str_after(path, "/dev/"))
				lend(lent, path, path);
		}
	}
}

/* An image knows nothing of the authorities that the host has been told to trust. */
static void lend_certificates(struct arena *a, json_t *environment, json_t *lent, const json_t *own)
{
	const char *fallback = NULL;

	JSON_EACH_KEY (name, path, own)
		fallback = fallback ?: json_string_value(path);
	STRINGS_EACH (name, CERTIFICATE_VARIABLES) {
		const char *target = path_join(a, "/run/certificates", name);

		lend(lent, target, json_get_or(own, name, fallback ?: HOST_CERTIFICATES));
		if (json_object_get(lent, target))
			json_put_text(environment, name, target);
	}
}

static bool is_executable_binary(const char *path)
{
	SCOPED(fd_close) int fd = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	char magic[4];

	return fd >= 0 && read(fd, magic, sizeof magic) == sizeof magic &&
	       memcmp(magic, "\177ELF", sizeof magic) == 0;
}

/* The user's own uv wrote the lock, and needs nothing of the host. A snap's is only a launcher. */
static void lend_uv(struct arena *a, json_t *lent)
{
	STRINGS_EACH (directory, strings_split(a, str_or(getenv("PATH"), ""), ":")) {
		const char *path =
			arena_defer(a, free, realpath(path_join(a, directory, "uv"), NULL));

		if (path && str_eq(path_base(path), "uv") && is_executable_binary(path)) {
			lend(lent, "/run/tools/uv", path);
			return;
		}
	}
}

bool user_settings_read(struct arena *a, json_t *environment, json_t *lent, struct err *e)
{
	json_t *certificates = json_keep(a, json_object());
	const char *name, *value;

	if (!read_pip_conf(a, environment, e))
		return false;
	for (char **variable = environ; *variable; variable++)
		if (str_cut(a, *variable, '=', &name, &value))
			set_if_passed(a, environment, name, value);
	STRINGS_EACH (variable, CERTIFICATE_VARIABLES) {
		json_object_set(certificates, variable, json_object_get(environment, variable));
		json_object_del(environment, variable);
	}
	for (size_t i = 0; i < COUNT_OF(counterparts); i++) {
		struct strings words =
			strings_split(a, json_get_or(environment, counterparts[i].from, ""), " \n");

		if (!json_object_get(environment, counterparts[i].name))
			json_put_nonempty(environment, counterparts[i].name,
					  strings_join(a, words, counterparts[i].separator));
	}
	lend_named_paths(a, environment, lent);
	lend_certificates(a, environment, lent, certificates);
	lend_uv(a, lent);
	STRINGS_EACH (path, STRINGS_OF("/etc/resolv.conf", "/etc/hosts", "/etc/uv/uv.toml"))
		lend(lent, path, path);
	lend(lent, "/root/.netrc", in_home(a, ".netrc"));
	lend(lent, "/root/.gitconfig", in_home(a, ".gitconfig"));
	lend(lent, "/root/.config/uv/uv.toml", in_config(a, "uv/uv.toml"));
	return true;
}
