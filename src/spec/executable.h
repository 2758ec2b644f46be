/*
 * A Geas binary as data: whether a file is one, and which. None of this runs the file.
 *
 * The version is in a stamp inside the binary, so a build number travels with every copy. A
 * released file ends with a checksum, the SHA-256 of all that precedes it (tools/add-checksum).
 */
#pragma once

#include "spec/version.h"

#define EXECUTABLE_MAX_MIB 256
#define EXECUTABLE_MAX (EXECUTABLE_MAX_MIB * MIB)

struct executable {
	struct version version;
	const char *architecture;
	bool is_static;
};

/* ERR_NOT_VALID, with words that can follow a file's name and a colon. */
MUST_USE bool executable_inspect(const char *bytes, size_t length, struct executable *found,
				 struct err *e);
/* Refuses a dynamic build, which needs this host's libraries, for use on other machines. */
MUST_USE bool executable_check_portable(const char *path, struct err *e);
/* Changes the version of one that has passed inspection, and renews its checksum. */
void executable_stamp(char *bytes, size_t length, struct version version);

/* Juju's name for what `uname -m` or LXD says. One that is unknown stays as it is. */
const char *architecture_from_kernel(const char *name);
/* Of any program, from its first 64 bytes; NULL if it is not ELF. */
const char *architecture_of_elf(struct arena *a, const char *bytes, size_t length);
