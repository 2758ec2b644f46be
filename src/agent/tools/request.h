/* Serves one hook tool's request: words in, frames of agent/tools/frames.h out. No I/O. */
#pragma once

#include "agent/tools/tool.h"

struct tool_request {
	/* The server sets these. */
	struct arena arena;
	struct strings words; /* the tool's name and its arguments */
	void (*send)(struct tool_request *request, struct buf *frames); /* may take the bytes */
	void (*log)(struct tool_request *request, const char *unit, enum log_level level,
		    const char *message);
	void (*fetch)(struct tool_request *request, const char *unit, const char *name,
		      const json_t *resource, struct context_waiter waiter);

	const char *wanted_path; /* asked of the caller, and not here yet */
	bool awaits_controller;  /* it must not be freed before its next `send` */

	struct tool_call call;
	json_t *inputs; /* the caller's files, by path; neither need be UTF-8. May be NULL. */
	const char *output_path;
	struct buf output;
	const char *warning; /* for standard error */
	tool_resume *resume;
};

/* Ends in one `send`: now, or when the controller has answered. */
void tool_request_run(struct tool_request *request, struct hook_context *context);
/* Copies the content of `wanted_path`. Run the request again afterwards. */
void tool_request_supply(struct tool_request *request, const char *bytes, size_t length);
/* Sends the failure or, for NULL, the output; and then the exit status. */
void tool_request_finish(struct tool_request *request, const struct err *failure);
void tool_request_free(struct tool_request *request);
