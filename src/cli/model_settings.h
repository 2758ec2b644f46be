/* The arguments that model-config and model-defaults share. */
#pragma once

#include "cli/command.h"

struct model_settings_options {
	struct strings files, reset;
	bool ignore_read_only;
};

struct model_settings {
	json_t *values;  /* to set, where null resets; NULL if the command only shows */
	const char *key; /* to show; NULL for all */
};

MUST_USE bool model_settings_read(struct invocation *in,
				  const struct model_settings_options *options,
				  struct model_settings *request, struct err *e);

/* A value as people would type it; "" for none. */
const char *model_setting_text(struct arena *a, const json_t *value);
