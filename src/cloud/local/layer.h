/*
 * The layer that lies between the host's system directories and each machine's own files. It
 * hides what machines must not see. Without root it also holds copies that belong to the user,
 * because an overlay can change only what its mounter owns.
 */
#pragma once

#include <sys/stat.h>

#include "cloud/local/settings.h"

/* What a machine sees of the host. */
struct system_directory {
	const char *path;
	int searched_depth; /* levels below it in which private files are hidden */
	int writable_depth; /* without root: levels of directories that can be written to */
	bool copied;        /* without root: its files can be changed too */
};

/* Ends with a zero row. */
extern const struct system_directory system_directories[];

char *layer_path(struct arena *a, const char *controller_dir);
/* Builds the layer unless it exists. Safe to call from several processes at once. */
MUST_USE bool layer_ensure(const char *controller_dir, const struct local_settings *settings,
			   struct err *e);
/* No machine may be running. */
MUST_USE bool layer_discard(const char *controller_dir, struct err *e);

/* These ask about an entry of the layer. */
bool layer_hides_file(const struct stat *info);
bool layer_empties_directory(const char *path);
