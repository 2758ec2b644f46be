/* Charms as zip files. Everything here streams, and is safe to call from any thread. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#define CHARM_MAX_ENTRIES 200000
#define CHARM_MAX_BYTES ((int64_t)8 * 1024 * 1024 * 1024) /* once unpacked */
#define CHARM_MAX_PATH 1024
#define CHARM_MAX_FILE_BYTES (16 * MIB) /* of a file that describes the charm */

/*
 * Writes a directory to the file `archive`. The same files, modes and links give the same bytes.
 * It leaves out version control, /build/, .tox and what .jujuignore matches, and refuses special
 * files and links that lead outside. A charmcraft project gains the files of charm/project.h.
 * Unless `version` is NULL, it becomes the content of the file `version`.
 */
MUST_USE bool charm_pack(const char *directory, const char *version, const char *archive,
			 struct err *e);

/* Reads the whole archive, writing nothing, and refuses whatever charm_unpack would. */
MUST_USE bool charm_archive_check(const char *archive, struct err *e);

/*
 * Unpacks into `directory`, which is made if it is missing. What is there stays, unless the archive
 * has the same path. It follows no link, so it writes nowhere else. Modes and links are kept;
 * dispatch, hooks and actions become executable. Nothing is synced.
 *
 * `paths`, which may be NULL, receives the relative path of every file, link and directory, sorted,
 * so a directory comes before its contents.
 */
MUST_USE bool charm_unpack(struct arena *a, const char *archive, const char *directory,
			   struct strings *paths, struct err *e);

/* Whether unpacking makes the file at that path executable, through any links. */
bool charm_is_entry_point(const char *path);

struct charm_file {
	const char *path;  /* in the archive */
	const char *bytes; /* NUL-terminated; stays NULL if there is no such file */
	size_t length;
};

/* Fills in the content of a few files, through links, each of at most `limit` bytes. */
MUST_USE bool charm_archive_read(struct arena *a, const char *archive, struct charm_file *files,
				 size_t count, size_t limit, struct err *e);
