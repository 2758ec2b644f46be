#include "agent/host/logs.h"

#include <stdio.h>
#include <unistd.h>

#include "agent/host/layout.h"
#include "base/clock.h"
#include "base/file.h"
#include "spec/names.h"
#include "spec/settings/logging_config.h"

/* Opened for each line, so that others may rotate or delete the file. */
static void append(struct arena *a, const char *path, const char *line)
{
	SCOPED(fd_close) int fd = agent_log_open(path);
	/* There is nowhere to report a full disk, and debug-log still gets the line. */
	if (fd < 0 || !fd_write_all(fd, line, strlen(line)))
		return;
	if (lseek(fd, 0, SEEK_CUR) >= (off_t)LOG_FILE_LIMIT)
		rename(path, arena_printf(a, "%s.1", path));
}

/* A copy serves the next agent until its first push, which an outage can put off for long. */
static const char *current_config(struct logs *logs)
{
	const json_t *config = logs->core ? agent_machine(logs->core)->model_config : NULL;
	const char *pushed = json_get_text(config, "logging-config");
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e;

	if (!logs->config)
		logs->config =
			xstrdup(str_or(file_read(&a, LOGGING_CONFIG_PATH, MIB, NULL, &e), ""));
	if (pushed && !str_eq(pushed, logs->config)) {
		free(logs->config);
		logs->config = xstrdup(pushed);
		if (!file_replace(LOGGING_CONFIG_PATH, pushed, strlen(pushed), 0600, SURVIVES_CRASH,
				  &e))
			unlink(LOGGING_CONFIG_PATH);
	}
	return logs->config;
}

void logs_write(struct logs *logs, const char *unit, enum log_level level, const char *module,
		const char *message)
{
	if (level < logging_config_level(current_config(logs), module))
		return;

	SCOPED(arena_free) struct arena a = { 0 };
	const char *tag = unit ? tag_format(&a, TAG_UNIT, unit) : logs->machine_tag;
	const char *time = time_format(&a, clock_wall());
	size_t length = strlen(message);
	if (length > LOG_MESSAGE_LIMIT)
		message = arena_printf(&a, "%.*s [%zu more bytes]", (int)LOG_MESSAGE_LIMIT, message,
				       length - LOG_MESSAGE_LIMIT);

	append(&a, agent_log_path(&a, tag),
	       arena_printf(&a, "%s %s %s %s\n", time, log_level_name(level), module, message));
	if (logs->core)
		agent_forward_log(logs->core, &(struct log_line){ tag, time, log_level_name(level),
								  module, .message = message });
}

void logs_write_charm(struct logs *logs, const char *unit, enum log_level level, const char *source,
		      const char *message)
{
	SCOPED(free_pointer)
	char *module = unit ? xprintf("unit.%s.%s", unit, source) : xprintf("machine.%s", source);
	logs_write(logs, unit, level, module, message);
}
