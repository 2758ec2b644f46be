/* What a hook tool is made of. Parsing and --help read the same record. */
#pragma once

#include "agent/context.h"
#include "base/flags.h"
#include "base/log.h"

#define ANY_NUMBER SIZE_MAX

enum tool_output {
	OUTPUT_NONE,
	OUTPUT_NO_LONGER, /* it prints nothing, and warns of --format */
	OUTPUT_SMART,     /* --format smart, json or yaml, and --output */
};

enum tool_relation {
	RELATION_UNUSED,
	RELATION_OPTIONAL, /* -r, which defaults to the hook's relation */
	RELATION_REQUIRED,
};

struct tool_call;

struct tool {
	const char *name;
	const char *usage; /* its positionals */
	const char *summary;
	const struct flag *flags;
	size_t options_size;
	const char *if_no_args; /* the error; NULL if it needs none */
	size_t max_args;
	enum tool_output output;
	bool ordered;      /* it chooses the order of its keys; otherwise they are sorted */
	const char *times; /* as in struct yaml_style */
	enum tool_relation relation;
	bool takes_bytes; /* otherwise an argument that is not UTF-8 is refused before it runs */
	/* ERR_USAGE exits with 2, and any other failure with 1. */
	bool (*run)(struct tool_call *call, struct err *e);
};

/* One run of a tool. */
struct tool_call {
	struct arena *arena;
	const struct tool *tool;
	struct hook_context *context;
	const struct hook_facts *facts;
	struct strings args;
	const void *options;
	struct relation_facts relation; /* its id may be NO_RELATION, unless one is required */
	const char *format;             /* smart, json or yaml */
	struct err late_failure;        /* set by a `resume` that fails */
};

/* A positional, or NULL. */
const char *tool_arg(const struct tool_call *call, size_t index);
/* Words of key=value, as an object. No key may be empty or come twice. NULL on failure. */
json_t *tool_pairs(struct arena *a, struct strings words, bool need_values, struct err *e);
/* The key=value positionals, over the YAML or JSON `file` unless that is NULL. NULL on failure. */
const json_t *tool_settings(struct tool_call *call, const char *file, struct err *e);

/* For the caller's standard error. The tool may still succeed. */
void tool_warn(struct tool_call *call, const char *message);

/* Prints the result in the caller's format. NULL is a missing value. Returns true. */
bool tool_print(struct tool_call *call, const json_t *value);
bool tool_print_text(struct tool_call *call, const char *text);
bool tool_print_list(struct tool_call *call, struct strings list);
/* The member, or the whole object for a key that is NULL, "" or "-". */
bool tool_print_member(struct tool_call *call, const json_t *object, const char *key);

/* Writes to the unit's log. */
void tool_log(struct tool_call *call, enum log_level level, const char *message);

/*
 * A file of the caller's, or its stdin for "-". The first request for a path gives NULL; return
 * false, and the tool is run again once the content is here. So read before changing anything.
 */
const char *tool_read_file(struct tool_call *call, const char *path, size_t *length, struct err *e);

/*
 * For a context call that waits; return that call's result from `run`. `resume` may be NULL. It
 * gets the controller's response, and may print it, but must not use the context.
 */
typedef void tool_resume(struct tool_call *call, const json_t *response);
struct context_waiter tool_await(struct tool_call *call, tool_resume *resume);

/* Has the agent put one of the facts' resources in the unit's directory. `resume` gets {path}. */
void tool_fetch_resource(struct tool_call *call, const char *name, tool_resume *resume);
/* Prints with no newline, whatever the format. */
void tool_print_exactly(struct tool_call *call, const char *text);
