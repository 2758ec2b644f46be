/* The key=value settings that tools take, as an object of strings. */
#pragma once

#include "agent/tools/tool.h"

/* From the positionals, laid over the YAML or JSON `file` unless that is NULL. NULL on failure. */
const json_t *tool_settings(struct tool_call *call, const char *file, struct err *e);
