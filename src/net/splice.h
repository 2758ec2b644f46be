/* Joins two streams, so that what one receives the other sends, at the slower one's pace. */
#pragma once

#include "net/stream.h"

struct splice;

/* Takes both streams. `ended` is called once either has closed, unless splice_cut comes first. */
struct splice *splice_start(struct stream *one, struct stream *other, void (*ended)(void *context),
			    void *context);
void splice_cut(struct splice *splice);
