#include "spec/settings/model_keys.h"

#include "base/clock.h"
#include "spec/cidr.h"
#include "spec/os_base.h"
#include "spec/settings/logging_config.h"
#include "spec/settings/user_data.h"

#define NO_PROXY "127.0.0.1,localhost,::1"
/* Hooks get these in their environment, and Linux starts no process with a variable of 128 KiB. */
#define PROXY_SETTING_MAX (64 * KIB)
#define EVERYWHERE "0.0.0.0/0,::/0"
#define PROVISION_WORKERS_MAX 100
#define CONTAINER_WORKERS_MAX 25

static struct strings items_of(struct proposal p)
{
	return strings_split(p.arena, p.text, ", ");
}

/* The items that are not among `known`, joined; "" if there are none. */
static const char *unknown_items(struct proposal p, const char *known)
{
	struct strings items = items_of(p);
	struct strings unknown = { 0 };

	STRINGS_EACH (item, items)
		if (!str_has_word(known, item))
			strings_add(p.arena, &unknown, item);
	strings_sort(unknown);
	return strings_join(p.arena, unknown, ", ");
}

static bool check_variable(struct proposal p, struct err *e)
{
	return json_string_length(p.value) <= PROXY_SETTING_MAX ||
	       err_set(e, ERR_LIMIT, "%s is limited to %zu KiB", p.setting->name,
		       PROXY_SETTING_MAX / KIB);
}

static bool check_modes(struct proposal p, struct err *e)
{
	const char *unknown = unknown_items(p, "requires-prompts strict");

	return !*unknown || err_set(e, ERR_NOT_VALID, "mode(s) \"%s\" not valid", unknown);
}

static bool check_log_outputs(struct proposal p, struct err *e)
{
	const char *unknown = unknown_items(p, "database syslog");

	return !*unknown ||
	       err_set(e, ERR_NOT_VALID, "%s \"%s\" not valid", p.setting->name, unknown);
}

static bool check_inherited(struct proposal p, struct err *e)
{
	const char *unknown = unknown_items(p, "apt-primary apt-security apt-sources ca-certs");

	return !*unknown || err_set(e, ERR_REFUSED, "%s: %s not allowed", p.setting->name, unknown);
}

static bool check_cidrs(struct proposal p, struct err *e)
{
	STRINGS_EACH (cidr, items_of(p))
		if (!cidr_valid(cidr))
			return err_set(e, ERR_NOT_VALID, "cidr \"%s\" not valid", cidr);
	return true;
}

static bool check_private_subnet(struct proposal p, struct err *e)
{
	return !*p.text || cidr_is_private_subnet(p.text) ||
	       err_set(e, ERR_NOT_VALID,
		       "%s \"%s\" not valid: give a private IPv4 subnet of at least /%d, such as"
		       " 10.8.0.0/24",
		       p.setting->name, p.text, PRIVATE_SUBNET_PREFIX_MAX);
}

static bool check_some_cidrs(struct proposal p, struct err *e)
{
	return items_of(p).count ? check_cidrs(p, e)
				 : err_set(e, ERR_NOT_VALID, "empty cidrs not valid");
}

static bool check_egress(struct proposal p, struct err *e)
{
	struct strings cidrs = items_of(p);

	STRINGS_EACH (cidr, cidrs)
		if (!cidr_valid(cidr))
			return err_set(e, ERR_REFUSED,
				       "invalid egress subnet: %s: invalid CIDR address: %s", cidr,
				       cidr);
	return !strings_contain(cidrs, "0.0.0.0/0") ||
	       err_set(e, ERR_REFUSED, "CIDR \"0.0.0.0/0\" not allowed");
}

static bool check_fan(struct proposal p, struct err *e)
{
	const char *underlay, *overlay;

	STRINGS_EACH (entry, strings_split(p.arena, p.text, " "))
		if (!str_cut(p.arena, entry, '=', &underlay, &overlay) || !cidr_valid(underlay) ||
		    !cidr_valid(overlay))
			return err_set(e, ERR_REFUSED, "invalid FAN config entry: %s", entry);
	return true;
}

static bool check_networking(struct proposal p, struct err *e)
{
	if (str_eq(p.text, "fan"))
		return err_set(
			e, ERR_REFUSED,
			"%s cannot be set to 'fan' without fan-config set; Geas has not built the"
			" fan, so use provider or local",
			p.setting->name);
	return !*p.text || str_eq(p.text, "provider") || str_eq(p.text, "local") ||
	       err_set(e, ERR_REFUSED, "Invalid value for %s - %s", p.setting->name, p.text);
}

static bool check_positive(struct proposal p, struct err *e)
{
	int64_t interval = 0;

	return (duration_parse(p.text, &interval, e) && interval > 0) ||
	       err_set(e, ERR_REFUSED, "%s: expected a positive duration, got \"%s\"",
		       p.setting->name, p.text);
}

static bool check_workers(struct proposal p, struct err *e)
{
	int most = strstr(p.setting->name, "container") ? CONTAINER_WORKERS_MAX
							: PROVISION_WORKERS_MAX;

	return json_integer_value(p.value) <= most ||
	       err_set(e, ERR_REFUSED, "%s: must be less than %d", p.setting->name, most);
}

static bool check_tags(struct proposal p, struct err *e)
{
	JSON_EACH_KEY (tag, text, p.value)
		if (str_after(tag, "juju-"))
			return err_set(
				e, ERR_REFUSED,
				"validating resource tags: tag \"%s\" uses reserved prefix \"juju-\"",
				tag);
	return true;
}

static bool check_base(struct proposal p, struct err *e)
{
	if (!*p.text || base_parse(p.arena, p.text, e))
		return true;
	if (!strchr(p.text, '@'))
		err_set(e, ERR_REFUSED,
			"expected base string to contain os and channel separated by '@'; write it"
			" like %s",
			str_or(base_from_series(p.text), "ubuntu@24.04"));
	return err_wrap(e, "invalid default base \"%s\"", p.text);
}

static bool check_series(struct proposal p, struct err *e)
{
	return !*p.text || base_from_series(p.text) ||
	       err_set(e, ERR_NOT_VALID, "series \"%s\" not valid", p.text);
}

static bool check_hub_url(struct proposal p, struct err *e)
{
	return json_string_length(p.value) || err_set(e, ERR_NOT_VALID, "charm-hub url not valid");
}

static bool check_backend(struct proposal p, struct err *e)
{
	return json_string_length(p.value) ||
	       err_set(e, ERR_NOT_VALID, "empty \"%s\" config value not valid", p.setting->name);
}

static bool check_logging(struct proposal p, struct err *e)
{
	return logging_config_check(p.text, e);
}

static bool check_user_data(struct proposal p, struct err *e)
{
	struct user_data data;

	return user_data_parse(p.arena, p.text, &data, e) || err_wrap(e, "%s", p.setting->name);
}

#define UNBUILT .unbuilt = true
#define UNLISTED .unlisted = true
#define FOR_AGENTS .for_agents = true
#define ON_MACHINE FOR_AGENTS, .on_machine = true
#define IN_ENVIRONMENT ON_MACHINE, .check = check_variable
#define NEEDS_SYSTEM .needs_system = true

const struct setting model_keys[] = {
	{ "agent-metadata-key", "", UNLISTED },
	{ "agent-metadata-url", "" },
	{ "agent-stream", "released" },
	{ "agent-upgrade-timeout", "40s", SETTING_DURATION, .check = check_positive, UNLISTED },
	{ "apt-ftp-proxy", "", ON_MACHINE },
	{ "apt-http-proxy", "", ON_MACHINE },
	{ "apt-https-proxy", "", ON_MACHINE },
	{ "apt-mirror", "", ON_MACHINE },
	{ "apt-no-proxy", "", ON_MACHINE },
	{ "authorized-keys", "", UNLISTED, FOR_AGENTS },
	{ "automatically-retry-hooks", "true", SETTING_BOOL, FOR_AGENTS },
	{ "backup-dir", "", UNBUILT },
	{ "charmhub-url", "https://api.charmhub.io", .check = check_hub_url },
	{ USER_DATA_KEY, "", .check = check_user_data, NEEDS_SYSTEM },
	{ "container-image-metadata-defaults-disabled", "false", SETTING_BOOL },
	{ "container-image-metadata-url", "" },
	{ "container-image-stream", "released", UNBUILT, .also = "daily" },
	{ "container-inherit-properties", "", .check = check_inherited, UNBUILT },
	{ "container-networking-method", "provider", .check = check_networking },
	{ DEFAULT_BASE_KEY, "", .check = check_base },
	{ DEFAULT_SERIES_KEY, .check = check_series },
	{ "default-space", "" },
	{ "development", "false", SETTING_BOOL, UNBUILT },
	{ "disable-network-management", "false", SETTING_BOOL },
	{ "disable-telemetry", "true", SETTING_BOOL },
	{ EGRESS_SUBNETS_KEY, "", .check = check_egress, FOR_AGENTS },
	{ "enable-os-refresh-update", "false", SETTING_BOOL, NEEDS_SYSTEM },
	{ "enable-os-upgrade", "false", SETTING_BOOL, NEEDS_SYSTEM },
	{ "extra-info", "", UNLISTED },
	{ "fan-config", "", .check = check_fan, UNBUILT },
	{ "firewall-mode", "instance", .choices = "instance global none", UNBUILT, .also = "none",
	  .fixed = true },
	{ "ftp-proxy", "", IN_ENVIRONMENT },
	{ "http-proxy", "", IN_ENVIRONMENT },
	{ "https-proxy", "", IN_ENVIRONMENT },
	{ "ignore-machine-addresses", "false", SETTING_BOOL, UNBUILT },
	{ "image-metadata-defaults-disabled", "false", SETTING_BOOL },
	{ "image-metadata-url", "" },
	{ "image-stream", "released", UNBUILT, .also = "daily" },
	{ "juju-ftp-proxy", "", IN_ENVIRONMENT },
	{ "juju-http-proxy", "", IN_ENVIRONMENT },
	{ "juju-https-proxy", "", IN_ENVIRONMENT },
	{ "juju-no-proxy", NO_PROXY, IN_ENVIRONMENT },
	{ "logforward-enabled", "false", SETTING_BOOL, UNBUILT },
	{ "logging-config", "<root>=INFO", .check = check_logging, FOR_AGENTS },
	{ "logging-output", "", .check = check_log_outputs, UNBUILT, .also = "database" },
	{ "lxd-image", "", UNLISTED },
	{ "lxd-snap-channel", "5.0/stable" },
	{ "maas-image", "", UNLISTED },
	{ "max-action-results-age", "336h", SETTING_DURATION,
	  .context = "invalid max action age in model configuration" },
	{ "max-action-results-size", "5G", SETTING_SIZE,
	  .context = "invalid max action size in model configuration", UNBUILT },
	{ "max-status-history-age", "336h", SETTING_DURATION,
	  .context = "invalid max status history age in model configuration" },
	{ "max-status-history-size", "5G", SETTING_SIZE,
	  .context = "invalid max status history size in model configuration", UNBUILT },
	{ "max-unused-file-age", "1h", SETTING_DURATION, .check = check_positive, UNLISTED },
	{ "mode", "requires-prompts", .check = check_modes, .lenient = true },
	{ "net-bond-reconfigure-delay", "17", SETTING_INT, UNBUILT },
	{ "no-proxy", NO_PROXY, IN_ENVIRONMENT },
	{ "num-container-provision-workers", "4", SETTING_INT, .check = check_workers, UNBUILT },
	{ "num-provision-workers", "16", SETTING_INT, .check = check_workers, UNBUILT },
	{ "project", "default", UNLISTED, .fixed = true },
	{ "provisioner-harvest-mode", "destroyed", .choices = "all none unknown destroyed", UNBUILT,
	  .also = "none" },
	{ "proxy-ssh", "false", SETTING_BOOL, UNBUILT },
	{ "resource-tags", "", SETTING_PAIRS, .check = check_tags, UNBUILT },
	{ "saas-ingress-allow", EVERYWHERE, .check = check_some_cidrs },
	{ "secret-backend", "auto", .check = check_backend, UNBUILT, .also = "internal" },
	{ "snap-http-proxy", "", ON_MACHINE, NEEDS_SYSTEM },
	{ "snap-https-proxy", "", ON_MACHINE, NEEDS_SYSTEM },
	{ "snap-store-assertions", "", ON_MACHINE, NEEDS_SYSTEM },
	{ "snap-store-proxy", "", ON_MACHINE, NEEDS_SYSTEM },
	{ "snap-store-proxy-url", "", ON_MACHINE, NEEDS_SYSTEM },
	{ "ssh-allow", EVERYWHERE, .check = check_cidrs, UNBUILT },
	{ "ssl-hostname-verification", "true", SETTING_BOOL, UNBUILT },
	{ "storage-default-block-source", "", UNLISTED },
	{ "storage-default-filesystem-source", "", UNLISTED },
	{ "syslog-ca-cert", UNBUILT },
	{ "syslog-client-cert", UNBUILT },
	{ "syslog-client-key", UNBUILT },
	{ "syslog-host", UNBUILT },
	{ SYSTEM_SUBNET_KEY, "", .check = check_private_subnet, UNLISTED },
	{ "test-mode", "false", SETTING_BOOL },
	{ "transmit-vendor-metrics", "true", SETTING_BOOL },
	{ "update-status-hook-interval", "5m", SETTING_DURATION, .check = check_positive,
	  .context = "invalid update status hook interval in model configuration", FOR_AGENTS },
	{ 0 },
};

struct strings model_servers(struct arena *a, const json_t *config)
{
	static const char *const keys[] = {
		"apt-ftp-proxy",        "apt-http-proxy",  "apt-https-proxy",
		"apt-mirror",           "ftp-proxy",       "http-proxy",
		"https-proxy",          "juju-ftp-proxy",  "juju-http-proxy",
		"juju-https-proxy",     "snap-http-proxy", "snap-https-proxy",
		"snap-store-proxy-url",
	};
	struct strings servers = { 0 };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!str_empty(json_get_text(config, keys[i])))
			strings_add(a, &servers, json_get_text(config, keys[i]));
	return servers;
}
