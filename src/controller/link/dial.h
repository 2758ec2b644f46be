/* What the engine has its host do on the way to other controllers, and what the host reports. */
#pragma once

#include "net/rpc.h"

/* Where a controller gives discharges. No other place is asked, whatever a macaroon says. */
#define DISCHARGE_LOCATION "/offeraccess"

enum dial_action {
	DIAL_OPEN,      /* a WebSocket, to `endpoint` */
	DIAL_SEND,      /* `text`, as one message */
	DIAL_DISCHARGE, /* post `text`, a form, to the address that answered */
	DIAL_CLOSE,
};

/* An order for a connection that has closed is dropped. */
struct dial_order {
	enum dial_action action;
	int64_t connection; /* a number that is never used again */
	struct api_endpoint endpoint;
	const char *text;
	int64_t request_id; /* of a discharge, whose answer is reported as a reply with this id */
};

enum dial_event {
	DIAL_OPENED,   /* `text` is the address that answered */
	DIAL_RECEIVED, /* `frame` */
	DIAL_CLOSED,   /* `text` says why. It is the last, and does not follow a DIAL_CLOSE */
};

struct dial_report {
	enum dial_event event;
	int64_t connection;
	const char *text;
	json_t *frame;
};
