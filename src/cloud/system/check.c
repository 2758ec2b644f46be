/* What a host needs for system machines. */

#include "base/buf.h"
#include "cloud/image/id_range.h"
#include "cloud/local/local.h"
#include "cloud/network/way_out.h"
#include "cloud/system/cgroup.h"
#include "cloud/system/system.h"

static bool (*const checks[])(struct err *) = {
	local_check_host,
	id_range_check,
	cgroup_check,
	way_out_check,
};

bool system_check_host(struct err *e)
{
	SCOPED(buf_free) struct buf missing = { 0 };

	for (size_t i = 0; i < COUNT_OF(checks); i++)
		if (!checks[i](e))
			buf_printf(&missing, "%s%s", missing.len ? "\n" : "", e->msg);
	return missing.len == 0 || err_set(e, ERR_NOT_SUPPORTED, "%s", missing.data);
}
