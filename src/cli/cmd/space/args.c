#include "cli/cmd/space/args.h"

#include "spec/cidr.h"
#include "spec/network.h"

#define INVALID "invalid arguments specified: "

bool space_arg_check(const char *name, struct err *e)
{
	return space_name_valid(name) ||
	       err_set(e, ERR_USAGE, INVALID "\"%s\" is not a valid space name", name);
}

bool space_args_read(struct invocation *in, struct strings *cidrs, struct err *e)
{
	if (!space_arg_check(in->args.items[0], e))
		return false;
	STRINGS_EACH (text, args_from(in, 1)) {
		struct cidr range;

		if (!cidr_parse(text, &range))
			return err_set(e, ERR_USAGE, INVALID "\"%s\" is not a valid CIDR", text);

		const char *cidr = cidr_format(in->arena, range);
		if (!strings_contain(*cidrs, cidr))
			strings_add(in->arena, cidrs, cidr);
		else if (str_eq(cidr, text))
			return err_set(e, ERR_USAGE, INVALID "duplicate subnet \"%s\" specified",
				       cidr);
		else
			return err_set(e, ERR_USAGE, INVALID "subnet \"%s\" overlaps with \"%s\"",
				       text, cidr);
	}
	strings_sort(*cidrs);
	return true;
}

const char *space_tag(struct arena *a, const char *name)
{
	return arena_printf(a, SPACE_TAG_PREFIX "%s", name);
}

bool space_failed(struct err *e, const char *verb, const char *name)
{
	return err_wrap(e, "cannot %s space \"%s\"", verb, name);
}
