/* A process's own log. Lines go to stderr until a sink is set. */
#pragma once

#include "base/attrs.h"

enum log_level {
	LOG_TRACE,
	LOG_DEBUG,
	LOG_INFO,
	LOG_WARNING,
	LOG_ERROR,
	LOG_CRITICAL,
};

const char *log_level_name(enum log_level level);
/* Any case; WARN is WARNING. */
MUST_USE bool log_level_parse(const char *name, enum log_level *level);

typedef void log_sink(void *context, enum log_level level, const char *module, const char *message);
void log_set_sink(log_sink *sink, void *context);

/* For the thread that runs the event loop; workers return errors instead. */
PRINTF(3, 4) void log_write(enum log_level level, const char *module, const char *fmt, ...);
