/* The model setting cloudinit-userdata. */
#pragma once

#include "base/json.h"

#define USER_DATA_KEY "cloudinit-userdata"
/* Two of its keys, which stand for enable-os-refresh-update and enable-os-upgrade. */
#define USER_DATA_UPDATE "package_update"
#define USER_DATA_UPGRADE "package_upgrade"

/* Belongs to the arena. */
struct user_data {
	json_t *before, *after;  /* preruncmd and postruncmd, each a list of lines and argvs */
	struct strings packages; /* NAME, or NAME=VERSION */
	json_t *others;          /* the keys that go to cloud-init */
};

MUST_USE bool user_data_parse(struct arena *a, const char *text, struct user_data *data,
			      struct err *e);
