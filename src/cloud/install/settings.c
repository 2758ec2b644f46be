#include "cloud/install/settings.h"

#include "base/digest.h"
#include "base/file.h"
#include "cloud/install.h"
#include "net/web.h"

#define SHELL_PROXIES "/etc/juju-proxy.conf"
/* As in packages.sh. */
#define APPLIED_DIR JUJU_LIB_DIR "/settings"

/* The last is the list of hosts that bypass the others. */
static const struct {
	const char *lower, *upper;
} schemes[] = { { "http", "HTTP" }, { "https", "HTTPS" }, { "ftp", "FTP" }, { "no", "NO" } };
#define PROXIED_SCHEMES (COUNT_OF(schemes) - 1)

static const char *proxy(struct arena *a, const json_t *config, const char *prefix, size_t scheme)
{
	return json_get_or(config, arena_printf(a, "%s%s-proxy", prefix, schemes[scheme].lower),
			   "");
}

static bool has_legacy_proxy(struct arena *a, const json_t *config)
{
	for (size_t i = 0; i < PROXIED_SCHEMES; i++)
		if (*proxy(a, config, "", i))
			return true;
	return false;
}

/* apt's files have no escapes, and one that it cannot parse stops it altogether. */
static const char *for_apt(struct arena *a, const char *text)
{
	return str_replace(a, str_replace(a, str_trim(a, text), "\"", "%22"), "\n", "%0A");
}

/* As in Juju, apt falls back on the other proxies. */
static void write_apt(struct arena *a, const json_t *config, struct buf *out)
{
	const char *others = has_legacy_proxy(a, config) ? "" : "juju-";
	const char *direct = str_or(proxy(a, config, "apt-", PROXIED_SCHEMES),
				    proxy(a, config, others, PROXIED_SCHEMES));

	for (size_t i = 0; i < PROXIED_SCHEMES; i++) {
		const char *url =
			str_or(proxy(a, config, "apt-", i),
			       str_or(proxy(a, config, "juju-", i), proxy(a, config, "", i)));

		if (!*url)
			continue;
		buf_printf(out, "Acquire::%s::Proxy \"%s%s\";\n", schemes[i].lower,
			   strstr(url, "://") ? "" : "http://", for_apt(a, url));
		/* apt knows neither networks nor patterns. */
		STRINGS_EACH (host, strings_split(a, direct, ", \n"))
			if (str_made_of(host, ALPHANUMERIC ".-_"))
				buf_printf(out, "Acquire::%s::Proxy::%s \"DIRECT\";\n",
					   schemes[i].lower, host);
	}
}

static void write_variables(struct arena *a, const json_t *config, struct buf *out,
			    const char *(*assign)(struct arena *, const char *, const char *))
{
	if (!has_legacy_proxy(a, config))
		return;
	for (size_t i = 0; i < COUNT_OF(schemes); i++) {
		const char *value = proxy(a, config, "", i);

		if (!*value)
			continue;
		buf_puts(out, assign(a, arena_printf(a, "%s_proxy", schemes[i].lower), value));
		buf_puts(out, assign(a, arena_printf(a, "%s_PROXY", schemes[i].upper), value));
	}
}

/* Charms split these lines at "=", so a plain value is left without quotes. */
static const char *assign_in_shell(struct arena *a, const char *name, const char *value)
{
	bool is_plain = str_made_of(value, ALPHANUMERIC ".,:/@%+-_");

	return arena_printf(a, "export %s=%s\n", name, is_plain ? value : install_quote(a, value));
}

static const char *assign_in_systemd(struct arena *a, const char *name, const char *value)
{
	static const char *const escapes[][2] = {
		{ "\\", "\\\\" }, { "\"", "\\\"" }, { "\n", "\\n" }, { "%", "%%" }
	};

	for (size_t i = 0; i < COUNT_OF(escapes); i++)
		value = str_replace(a, value, escapes[i][0], escapes[i][1]);
	return arena_printf(a, "DefaultEnvironment=\"%s=%s\"\n", name, value);
}

static void write_shell(struct arena *a, const json_t *config, struct buf *out)
{
	write_variables(a, config, out, assign_in_shell);
}

static void write_profile(UNUSED struct arena *a, UNUSED const json_t *config, struct buf *out)
{
	buf_puts(out, "[ ! -f " SHELL_PROXIES " ] || . " SHELL_PROXIES "\n");
}

static void write_systemd(struct arena *a, const json_t *config, struct buf *out)
{
	if (has_legacy_proxy(a, config))
		buf_puts(out, "[Manager]\n");
	write_variables(a, config, out, assign_in_systemd);
}

/* cloud/manual/manual.sh lists these too. */
static const struct {
	const char *path;
	void (*write)(struct arena *a, const json_t *config, struct buf *out);
} proxy_files[] = {
	[PROXY_FILE_APT] = { "/etc/apt/apt.conf.d/95-juju-proxy-settings", write_apt },
	[PROXY_FILE_SHELL] = { SHELL_PROXIES, write_shell },
	[PROXY_FILE_PROFILE] = { "/etc/profile.d/juju-proxy.sh", write_profile },
	[PROXY_FILE_SYSTEMD] = { "/etc/juju-proxy-systemd.conf", write_systemd },
};

struct proxy_file proxy_file(struct arena *a, const json_t *config, enum proxy_file_kind kind)
{
	SCOPED(buf_free) struct buf text = { 0 };

	proxy_files[kind].write(a, config, &text);
	return (struct proxy_file){ proxy_files[kind].path, buf_finish(&text, a) };
}

static const struct {
	const char *name, *step, *function;
	const char *keys; /* whose values are the function's arguments */
} package_settings[] = {
	[PACKAGE_SETTING_MIRROR] = { "apt", "applying apt-mirror", "use_apt_mirror", "apt-mirror" },
	[PACKAGE_SETTING_SNAP] = { "snap", "applying the snap settings", "use_snap_settings",
				   "snap-http-proxy snap-https-proxy snap-store-proxy"
				   " snap-store-assertions snap-store-proxy-url" },
	[PACKAGE_SETTING_LXD] = { "lxd", "setting LXD's proxies", "use_lxd_proxies" },
};

/* Juju's own outrank the legacy ones, as a set. */
static struct strings lxd_proxies(struct arena *a, const json_t *config)
{
	struct proxies proxies = proxies_from_model(config);
	bool has_proxy = !str_empty(proxies.http) || !str_empty(proxies.https);
	struct strings values = { 0 };

	STRINGS_EACH (value, STRINGS_OF(proxies.http, proxies.https, proxies.except))
		strings_add(a, &values, has_proxy ? str_or(value, "") : "");
	return values;
}

static struct strings values_of(struct arena *a, const json_t *config, enum package_setting which)
{
	struct strings values = { 0 };

	if (which == PACKAGE_SETTING_LXD)
		return lxd_proxies(a, config);
	STRINGS_EACH (key, strings_split(a, package_settings[which].keys, " "))
		strings_add(a, &values, json_get_or(config, key, ""));
	return values;
}

/* "" while none of its keys is set, which is how a machine begins. */
static const char *digest_of(struct arena *a, const json_t *config, enum package_setting which)
{
	struct strings values = values_of(a, config, which);
	const char *text = json_text(a, json_keep(a, json_from_strings(values)));

	return *strings_join(a, values, "") ? sha256_hex(a, text, strlen(text)) : "";
}

static void add_setting(struct script *s, const json_t *config, enum package_setting which)
{
	struct arena *a = s->arena;
	const char *call =
		arena_printf(a, "follow %s '%s' %s", package_settings[which].name,
			     digest_of(a, config, which), package_settings[which].function);

	script_attempt(s, package_settings[which].step, call, values_of(a, config, which));
}

void package_setting_add(struct script *s, const json_t *config, enum package_setting which)
{
	if (*digest_of(s->arena, config, which))
		add_setting(s, config, which);
}

const char *package_settings_digest(struct arena *a, const json_t *config)
{
	struct strings digests = { 0 };

	for (enum package_setting which = 0; which < PACKAGE_SETTINGS; which++)
		strings_add(a, &digests, digest_of(a, config, which));
	return strings_join(a, digests, " ");
}

static bool is_in_place(struct arena *a, const json_t *config, enum package_setting which)
{
	const char *path = path_join(a, APPLIED_DIR, package_settings[which].name);
	struct err never_set;

	return str_eq(str_or(file_read(a, path, KIB, NULL, &never_set), ""),
		      digest_of(a, config, which));
}

const char *package_settings_script(struct arena *a, const json_t *config, bool everything)
{
	SCOPED(script_free) struct script s = script_begin(a);
	bool is_needed = false;

	/* The agent's command may still have the variables of the config before. */
	for (size_t i = 0; i < COUNT_OF(schemes); i++)
		buf_printf(&s.text, "unset %s_proxy %s_PROXY\n", schemes[i].lower,
			   schemes[i].upper);
	write_shell(a, config, &s.text);
	for (enum package_setting which = 0; which < PACKAGE_SETTINGS; which++) {
		if (!everything && is_in_place(a, config, which))
			continue;
		add_setting(&s, config, which);
		is_needed = true;
	}
	return is_needed ? buf_finish(&s.text, a) : NULL;
}
