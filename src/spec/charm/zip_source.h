/*
 * Opens a zip file so that libarchive gives names and links' targets byte for byte. Left to itself
 * it composes the accents of a name that is flagged as UTF-8, and takes a backslash for a slash
 * unless the file's own header names a system, which no zip program puts there. No option turns
 * either off, so it is shown each header without that flag, and with the directory's system.
 */
#pragma once

#include <archive.h>

#include "base/arena.h"

/* As archive_read_open_fd. The descriptor and the arena must last as long as the archive. */
int zip_source_open(struct arena *a, struct archive *archive, int fd, int64_t size);
