#include "api/slices.h"

/* Either is a few milliseconds of work. */
#define THINGS_AT_ONCE 256
#define BYTES_AT_ONCE (256 * KIB)

struct slices *slices_resume(struct call *c)
{
	struct arena *lasting = &c->progress->arena;
	struct slices *slices = c->progress->state;

	if (!slices) {
		slices = c->progress->state = arena_alloc(lasting, sizeof *slices);
		slices->results = json_keep(lasting, json_array());
	}
	/* The limits on what a call reads are for all of its runs together. */
	c->tx->bytes_read += slices->bytes_read;
	slices->bytes_before = c->tx->bytes_read;
	slices->done_before = slices->done;
	return slices;
}

bool slices_go_on(struct call *c, struct slices *slices, struct err *e)
{
	if (slices->done - slices->done_before < THINGS_AT_ONCE &&
	    c->tx->bytes_read - slices->bytes_before < BYTES_AT_ONCE)
		return true;
	slices->bytes_read = c->tx->bytes_read;
	return call_yield(c, e);
}
