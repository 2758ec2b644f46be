/* What makes an image a machine: the work of cloud-init and of a DHCP client, which do not run. */

#include <unistd.h>

#include "base/file.h"
#include "base/random.h"
#include "cloud/system/root.h"

#define RESOLV_CONF "/run/geas/resolv.conf"
#define HOST_KEY SSH_HOST_KEYS_DIR "/ssh_host_ed25519_key"
#define RUNTIME_UNITS "/run/systemd/system"

/* They would undo the network, fail for want of hardware, or reach for the host's kernel. */
static const char *const masked_units[] = {
	"NetworkManager.service",
	"console-getty.service",
	"dev-hugepages.mount",
	"getty-static.service",
	"getty@.service",
	"networkd-dispatcher.service",
	"networking.service",
	"sys-fs-fuse-connections.mount",
	"sys-kernel-config.mount",
	"sys-kernel-debug.mount",
	"sys-kernel-tracing.mount",
	"systemd-binfmt.service",
	"systemd-journald-audit.socket",
	"systemd-modules-load.service",
	"systemd-network-generator.service",
	"systemd-networkd-wait-online.service",
	"systemd-networkd.service",
	"systemd-networkd.socket",
	"systemd-pstore.service",
	"systemd-remount-fs.service",
};

static bool put(const char *path, const char *text, mode_t mode, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return dir_make(path_parent(&a, path), 0755, e) &&
	       file_replace(path, text, strlen(text), mode, SURVIVES_CRASH, e);
}

static bool put_link(const char *path, const char *target, struct err *e)
{
	unlink(path);
	return symlink(target, path) == 0 || err_errno(e, "cannot make the machine's %s", path);
}

/* Keys that came with the image would be every machine's. */
static bool put_host_key(struct arena *a, const struct sandbox *s, struct err *e)
{
	struct strings names = { 0 };
	struct ssh_key_pair pair;

	if (dir_exists(SSH_HOST_KEYS_DIR) && !dir_list(a, SSH_HOST_KEYS_DIR, &names, e))
		return false;
	STRINGS_EACH (name, names)
		if (str_after(name, "ssh_host_"))
			unlink(path_join(a, SSH_HOST_KEYS_DIR, name));
	return ssh_key_generate(a, s->hostname, &pair, e) &&
	       put(HOST_KEY, pair.private_text, 0600, e) &&
	       put(HOST_KEY ".pub", arena_printf(a, "%s\n", str_trim(a, pair.public_line)), 0644,
		   e);
}

bool root_personalise(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct {
		const char *path, *text;
	} files[] = {
		{ "/etc/hostname", arena_printf(&a, "%s\n", s->hostname) },
		{ "/etc/hosts", arena_printf(&a,
					     "127.0.0.1\tlocalhost\n"
					     "::1\tip6-localhost ip6-loopback\n"
					     "%s\t%s\n",
					     s->address, s->hostname) },
		{ "/etc/machine-id", arena_printf(&a, "%s\n", random_secret(random_system(), &a)) },
		{ "/etc/cloud/cloud-init.disabled", "" },
		/* Without these, systemd rebuilds caches that the image has already. */
		{ "/etc/.updated", "" },
		{ "/var/.updated", "" },
	};

	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (!put(files[i].path, files[i].text, 0644, e))
			return false;
	return put_link("/etc/resolv.conf", RESOLV_CONF, e) && put_host_key(&a, s, e);
}

/*
 * snapd installs no snap unless udev answers, and udev's units want a writable /sys.
 * It starts when first asked, and must not try to change the modes of the host's devices.
 */
static bool allow_udev(struct err *e)
{
	const char *unconditional = "[Unit]\nConditionPathIsReadWrite=\n";

	return put(RUNTIME_UNITS "/systemd-udevd.service.d/geas.conf", unconditional, 0644, e) &&
	       put(RUNTIME_UNITS "/systemd-udevd-control.socket.d/geas.conf", unconditional, 0644,
		   e) &&
	       put(RUNTIME_UNITS "/sysinit.target.wants/systemd-udevd.service", "", 0644, e) &&
	       put("/run/tmpfiles.d/static-nodes-permissions.conf", "", 0644, e);
}

bool root_prepare_boot(const char *resolv_conf, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (!put(RESOLV_CONF, resolv_conf, 0644, e) || !dir_make(RUNTIME_UNITS, 0755, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(masked_units); i++)
		if (!put_link(path_join(&a, RUNTIME_UNITS, masked_units[i]), "/dev/null", e))
			return false;
	return allow_udev(e);
}

bool root_put_agent_conf(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return put(agent_conf_path(&a, s->tag), s->agent_conf, 0600, e);
}
