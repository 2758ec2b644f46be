/* Finds a request's method, authorises it, decodes its params and runs it. */
#pragma once

#include "api/call.h"

struct api_request {
	const char *facade;
	int64_t version; /* 0: the newest */
	const char *method;
	json_t *params; /* may be NULL */
};

/* Borrows from the frame. */
MUST_USE bool api_decode(struct arena *a, const json_t *frame, struct api_request *request,
			 struct err *e);

/* On success c->result is the response, in the arena. On failure nothing has changed. */
MUST_USE bool api_dispatch(struct call *c, const struct api_request *request, struct err *e);
