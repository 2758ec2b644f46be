/* The /log route. Each reader follows the files at its own pace, so a slow one costs no memory. */
#pragma once

#include "controller/daemon/state.h"

struct log_streams *log_streams_new(struct daemon *daemon);
/* Ends the streams of one model, or with NULL of all. */
void log_streams_end(struct log_streams *streams, const char *model_uuid);

void log_stream_serve(struct exchange *exchange);
