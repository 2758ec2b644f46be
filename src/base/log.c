#include "base/log.h"

#include <stdio.h>
#include <strings.h>

#include "base/clock.h"

static const char *const level_names[] = {
	[LOG_TRACE] = "TRACE",     [LOG_DEBUG] = "DEBUG", [LOG_INFO] = "INFO",
	[LOG_WARNING] = "WARNING", [LOG_ERROR] = "ERROR", [LOG_CRITICAL] = "CRITICAL",
};

static log_sink *current_sink;
static void *current_context;

const char *log_level_name(enum log_level level)
{
	return level_names[level];
}

bool log_level_parse(const char *name, enum log_level *level)
{
	if (strcasecmp(name, "WARN") == 0)
		name = level_names[LOG_WARNING];
	for (size_t i = 0; i < COUNT_OF(level_names); i++) {
		if (strcasecmp(name, level_names[i]) == 0) {
			*level = (enum log_level)i;
			return true;
		}
	}
	return false;
}

void log_set_sink(log_sink *sink, void *context)
{
	current_sink = sink;
	current_context = context;
}

void log_write(enum log_level level, const char *module, const char *fmt, ...)
{
	SCOPED(arena_free) struct arena a = { 0 };
	va_list args;
	va_start(args, fmt);
	const char *message = arena_vprintf(&a, fmt, args);
	va_end(args);

	if (current_sink)
		current_sink(current_context, level, module, message);
	else
		fprintf(stderr, "%s %s %s %s\n", time_format(&a, clock_wall()),
			log_level_name(level), module, message);
}
