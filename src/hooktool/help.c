#include "hooktool/help.h"

#include "agent/tools/table.h"
#include "base/buf.h"
#include "base/suggest.h"

struct strings hooktool_names(struct arena *a)
{
	return tool_names(a);
}

static const char *list_tools(struct arena *a, struct strings names)
{
	struct buf text = { 0 };
	int64_t width = 0;

	STRINGS_EACH (name, names)
		width = max_i64(width, (int64_t)strlen(name));
	STRINGS_EACH (name, names)
		buf_printf(&text, "    %-*s  %s\n", (int)width, name, tool_find(name)->summary);
	return buf_finish(&text, a);
}

const char *hooktool_describe(struct arena *a, const char *name, struct err *e)
{
	struct strings names = tool_names(a);
	if (!name)
		return list_tools(a, names);
	const struct tool *tool = tool_find(name);
	return tool ? tool_help(a, tool)
		    : err_null(e, ERR_NOT_FOUND, "unknown command: %s%s", name,
			       suggest_hint(a, name, names));
}
