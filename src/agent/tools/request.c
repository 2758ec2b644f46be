#include "agent/tools/request.h"

#include "agent/tools/frames.h"
#include "agent/tools/table.h"
#include "base/utf8.h"
#include "base/yaml.h"

#define EXIT_USAGE 2

struct common_options {
	const char *format;
	const char *output;
	const char *relation, *long_relation;
};

static const struct flag output_flags[] = {
	{ "format", 0, "smart (the default), json or yaml", AT(struct common_options, format) },
	{ "output", 'o', "Write to this file", AT(struct common_options, output) },
	{ 0 },
};

/* Old charms pass --format to every tool, even to those that print nothing. */
static const struct flag no_output_flags[] = {
	{ "format", 0, NULL, AT(struct common_options, format) },
	{ 0 },
};

static const struct flag relation_flags[] = {
	{ NULL, 'r', "The relation, as 7 or db:7; by default the hook's",
	  AT(struct common_options, relation) },
	{ "relation", 0, "The same as -r", AT(struct common_options, long_relation) },
	{ 0 },
};

static struct tool_request *request_of(struct tool_call *call)
{
	return CONTAINER_OF(call, struct tool_request, call);
}

void tool_request_finish(struct tool_request *r, const struct err *failure)
{
	SCOPED(buf_free) struct buf frames = { 0 };
	uint8_t status = EXIT_SUCCESS;
	if (r->warning)
		frame_put(&frames, FRAME_STDERR, r->warning, strlen(r->warning));
	if (failure) {
		const char *line = arena_printf(&r->arena, "ERROR %s\n", failure->msg);
		frame_put(&frames, FRAME_STDERR, line, strlen(line));
		status = failure->code == ERR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
	} else {
		if (!str_empty(r->output_path))
			frame_put_words(&frames, FRAME_REDIRECT, STRINGS_OF(r->output_path));
		frame_put_stream(&frames, FRAME_STDOUT, r->output.data, r->output.len);
	}
	frame_put(&frames, FRAME_EXIT, &status, sizeof status);
	r->awaits_controller = false;
	r->send(r, &frames);
}

#define FLAG_SETS 3

static void gather_flags(struct flag_set sets[FLAG_SETS], const struct tool *tool, void *options,
			 struct common_options *common)
{
	sets[0] = (struct flag_set){ tool->flags, options };
	sets[1] = (struct flag_set){ tool->relation == RELATION_UNUSED ? NULL : relation_flags,
				     common };
	sets[2] = (struct flag_set){ tool->output == OUTPUT_SMART ? output_flags : no_output_flags,
				     common };
}

const char *tool_help(struct arena *a, const struct tool *tool)
{
	struct flag_set sets[FLAG_SETS];
	SCOPED(buf_free) struct buf options = { 0 };

	gather_flags(sets, tool, NULL, NULL);
	for (size_t i = 0; i < FLAG_SETS; i++)
		flags_describe(&options, sets[i].flags);

	struct buf text = { 0 };
	buf_printf(&text, "Usage: %s%s%s%s\n\n%s\n", tool->name, options.len ? " [options]" : "",
		   tool->usage ? " " : "", str_or(tool->usage, ""), tool->summary);
	if (options.len)
		buf_printf(&text, "\nOptions:\n%s", options.data);
	return buf_finish(&text, a);
}

static bool choose_relation(struct tool_call *call, const struct tool *tool,
			    const struct common_options *common, struct err *e)
{
	const char *given = common->relation ? common->relation : common->long_relation;
	int64_t id = call->facts->relation;
	if (!given && id == NO_RELATION)
		return tool->relation != RELATION_REQUIRED ||
		       err_set(e, ERR_USAGE, "no relation id specified");
	if (!given)
		return context_relation(call->context, id, &call->relation, e);

	const char *colon = strrchr(given, ':');
	if (!str_to_int(colon ? colon + 1 : given, &id))
		err_set(e, ERR_USAGE, "invalid relation id");
	else if (context_relation(call->context, id, &call->relation, e))
		return true;
	return err_set(e, ERR_USAGE, "invalid value \"%s\" for option %s: %s", given,
		       common->relation ? "-r" : "--relation", e->msg);
}

void tool_warn(struct tool_call *call, const char *message)
{
	request_of(call)->warning = arena_printf(call->arena, "WARNING %s\n", message);
}

static bool check_arguments(const struct tool_call *call, const struct tool *tool, struct err *e)
{
	if (!str_has_word("smart json yaml", call->format))
		return err_set(e, ERR_USAGE,
			       "invalid value \"%s\" for option --format: unknown format \"%s\"",
			       call->format, call->format);
	if (call->args.count == 0 && tool->if_no_args)
		return err_set(e, ERR_USAGE, "%s", tool->if_no_args);
	for (size_t i = 0; !tool->takes_bytes && i < call->args.count; i++)
		if (!utf8_check(arena_printf(call->arena, "argument %zu", i + 1),
				call->args.items[i], e))
			return false;
	if (call->args.count <= tool->max_args)
		return true;

	struct strings extra = { call->args.items + tool->max_args,
				 call->args.count - tool->max_args };
	return err_set(e, ERR_USAGE, "unrecognized args: [\"%s\"]",
		       strings_join(call->arena, extra, "\" \""));
}

static bool run(struct tool_request *r, struct err *e)
{
	const struct tool *tool = tool_find(r->words.items[0]);
	if (!tool)
		return err_set(e, ERR_USAGE, "unknown hook tool \"%s\"", r->words.items[0]);

	struct tool_call *call = &r->call;
	struct common_options common = { 0 };
	void *options = tool->flags ? arena_alloc(call->arena, tool->options_size) : NULL;
	struct flag_set sets[FLAG_SETS];
	gather_flags(sets, tool, options, &common);
	struct command_line line = { .words = { r->words.items + 1, r->words.count - 1 } };
	if (!flags_parse(call->arena, &line, sets, COUNT_OF(sets), e))
		return false;
	if (line.help) {
		tool_print_exactly(call, tool_help(call->arena, tool));
		return true;
	}

	call->tool = tool;
	call->args = line.positionals;
	call->options = options;
	call->format = common.format ? common.format : "smart";
	r->output_path = common.output;
	if (tool->relation != RELATION_UNUSED && !choose_relation(call, tool, &common, e))
		return false;
	if (!check_arguments(call, tool, e))
		return false;
	if (common.format && tool->output == OUTPUT_NO_LONGER)
		r->warning = arena_printf(
			call->arena, "--format flag deprecated for command \"%s\"", tool->name);
	return tool->run(call, e);
}

void tool_request_run(struct tool_request *r, struct hook_context *context)
{
	r->call = (struct tool_call){
		.arena = &r->arena,
		.context = context,
		.facts = context_facts(context),
		.relation.id = NO_RELATION,
	};
	struct err e;
	bool succeeded = run(r, &e);
	if (r->wanted_path) {
		SCOPED(buf_free) struct buf frames = { 0 };
		frame_put_words(&frames, FRAME_READ, STRINGS_OF(r->wanted_path));
		r->send(r, &frames);
	} else if (!succeeded || !r->awaits_controller) {
		tool_request_finish(r, succeeded ? NULL : &e);
	}
}

void tool_request_supply(struct tool_request *r, const char *bytes, size_t length)
{
	r->inputs = r->inputs ?: json_keep(&r->arena, json_object());
	json_object_set_new_nocheck(r->inputs, r->wanted_path, json_stringn_nocheck(bytes, length));
	r->wanted_path = NULL;
}

void tool_request_free(struct tool_request *r)
{
	buf_free(&r->output);
	arena_free(&r->arena);
}

const char *tool_arg(const struct tool_call *call, size_t index)
{
	return index < call->args.count ? call->args.items[index] : NULL;
}

static void put_line(struct buf *out, const json_t *text)
{
	if (json_string_length(text) == 0)
		return;
	buf_append(out, json_string_value(text), json_string_length(text));
	buf_putc(out, '\n');
}

bool tool_print(struct tool_call *call, const json_t *value)
{
	struct buf *out = &request_of(call)->output;
	bool smart = str_eq(call->format, "smart");

	if (str_eq(call->format, "json")) {
		value = value ? value : json_null();
		buf_puts(out,
			 (call->tool->ordered ? json_text : json_canonical)(call->arena, value));
		buf_putc(out, '\n');
	} else if (smart && json_is_string(value)) {
		put_line(out, value);
	} else if (smart && json_is_boolean(value)) {
		buf_puts(out, json_is_true(value) ? "True\n" : "False\n");
	} else if (smart && json_is_array(value)) {
		JSON_EACH (item, value)
			put_line(out, item);
	} else if (value && !json_is_null(value)) {
		enum yaml_order order = call->tool->ordered ? YAML_AS_INSERTED : YAML_SORTED;
		yaml_write_styled(out, value, (struct yaml_style){ order, call->tool->times });
	}
	return true;
}

bool tool_print_text(struct tool_call *call, const char *text)
{
	return tool_print(call, json_keep(call->arena, json_from_text(text)));
}

bool tool_print_list(struct tool_call *call, struct strings list)
{
	return tool_print(call, json_keep(call->arena, json_from_strings(list)));
}

bool tool_print_member(struct tool_call *call, const json_t *object, const char *key)
{
	bool whole = str_empty(key) || str_eq(key, "-");
	return tool_print(call, whole ? object : json_object_get(object, key));
}

void tool_log(struct tool_call *call, enum log_level level, const char *message)
{
	struct tool_request *r = request_of(call);
	r->log(r, call->facts->unit, level, message);
}

const char *tool_read_file(struct tool_call *call, const char *path, size_t *length, struct err *e)
{
	struct tool_request *r = request_of(call);
	const json_t *input = json_object_get(r->inputs, path);
	if (input) {
		*length = json_string_length(input);
		return json_string_value(input);
	}
	r->wanted_path = path;
	return err_null(e, ERR_WAIT, "waiting for %s", path);
}

static void on_answer(void *context, const json_t *response, const struct err *failure)
{
	struct tool_request *r = context;
	if (response && r->resume)
		r->resume(&r->call, response);
	if (r->call.late_failure.code)
		tool_request_finish(r, &r->call.late_failure);
	else
		tool_request_finish(r, response ? NULL : failure);
}

struct context_waiter tool_await(struct tool_call *call, tool_resume *resume)
{
	struct tool_request *r = request_of(call);
	r->awaits_controller = true;
	r->resume = resume;
	return (struct context_waiter){ r, on_answer };
}

void tool_fetch_resource(struct tool_call *call, const char *name, tool_resume *resume)
{
	struct tool_request *r = request_of(call);
	r->fetch(r, call->facts->unit, name, json_object_get(call->facts->resources, name),
		 tool_await(call, resume));
}

void tool_print_exactly(struct tool_call *call, const char *text)
{
	buf_puts(&request_of(call)->output, text);
}
