/*
 * Storage that lives on the machine. Its data is under the random token that the controller stored
 * for it, and only that is ever deleted. A location is only mounted over, and unmounted only if it
 * is seen to show that data.
 *
 *   VOLUMES/TOKEN       the directory that is bound to the location: plain, a tmpfs, or an ext4
 *   VOLUMES/TOKEN.img   the file behind a loop device
 *
 * Each also has a label: see disk_labels.h.
 */
#pragma once

#include "base/json.h"

struct disk_places {
	const char *volumes;
	const char *fstab; /* NULL where nothing would read it at boot */
};

/* Takes the step of a `storage` document. It blocks, and is safe to repeat. */
MUST_USE bool disk_take_step(struct disk_places places, const json_t *document, struct err *e);
