/* Unpacks an image in a child process, which can see nothing but the image's folder. */
#pragma once

#include "base/json.h"
#include "cloud/image/draft.h"

#define ROLE_UNPACK "internal-unpack-image"

/*
 * Fills the draft's root from `input`: an open file, or the directory of an OCI layout. `tag` may
 * be NULL. Gives inspect.h's facts, and for a layout "digest" too.
 */
json_t *unpack_image(struct arena *a, const struct draft *draft, int input, const char *tag,
		     struct err *e);

int unpack_main(int argc, char **argv);
