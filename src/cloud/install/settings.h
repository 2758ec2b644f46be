/*
 * What a model's proxy, mirror and snap settings make of a machine. The installation applies them
 * first, and the agent whenever they change.
 */
#pragma once

#include "base/json.h"
#include "cloud/install/script.h"

enum proxy_file_kind {
	PROXY_FILE_APT,
	PROXY_FILE_SHELL,
	PROXY_FILE_PROFILE,
	PROXY_FILE_SYSTEMD,
	PROXY_FILE_KINDS
};

struct proxy_file {
	const char *path;
	const char *text; /* "" if it has nothing to say */
};

struct proxy_file proxy_file(struct arena *a, const json_t *config, enum proxy_file_kind kind);

/* The settings that take more than a file. */
enum package_setting {
	PACKAGE_SETTING_MIRROR,
	PACKAGE_SETTING_SNAP,
	PACKAGE_SETTING_LXD,
	PACKAGE_SETTINGS
};

/* For a new machine: adds nothing while the model leaves it unset. */
void package_setting_add(struct script *s, const json_t *config, enum package_setting which);
/* Equal for two configs if they ask the same of apt, snapd and LXD. */
const char *package_settings_digest(struct arena *a, const json_t *config);
/*
 * On the machine itself: a script for those that its own records say are not in place, or with
 * `everything` for all. NULL if there are none. The script writes its failures to stderr.
 */
const char *package_settings_script(struct arena *a, const json_t *config, bool everything);
