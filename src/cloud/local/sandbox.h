/*
 * One local machine, as the host keeps it. Within the controller's directory:
 *
 *   machines/ID.json           its record: written first, and removed last
 *   machines/ID/root/          its files: all that differs from the shared layer and the host
 *   machines/ID/work/          the overlays' scratch space
 *   machines/ID/supervisor.id  its first process
 *   addresses/ADDRESS          a link to the ID that has it
 */
#pragma once

#include "base/process.h"
#include "cloud/provider.h"

#define MACHINES_DIR "machines"
#define RECORD_SUFFIX ".json"

struct sandbox {
	const char *controller_dir;
	const char *id;
	const char *directory;

	/* The record. */
	struct mark mark;
	const char *tag; /* machine-0 */
	const char *hostname;
	const char *address;
	const char *agent_conf; /* the file's text */
	const char *binary;     /* that it starts with; empty for the controller's own */
	const char *cloud;      /* the type's name; empty for `local`, which has none of the rest */
	const char *image;      /* its digest */
	const char *init;       /* the program that it boots */
	const char *base;       /* the image's own */
	const char *subnet;
	struct strings nics;      /* its address on each further network, with the prefix */
	int64_t cores, memory;    /* its limits, the second in MiB; 0 for none */
	struct strings endpoints; /* that it may need on the host's loopback */

	struct strings networks; /* where a new one is to get `nics`, which is not recorded */
	const char *install;     /* a script for its first boot, which is not recorded; or NULL */
};

/* Does no I/O, and leaves the record empty. */
struct sandbox sandbox_at(struct arena *a, const char *controller_dir, const char *id);
/* The IDs that have a record or a directory. */
MUST_USE bool sandbox_ids(struct arena *a, const char *controller_dir, struct strings *ids,
			  struct err *e);

char *sandbox_record_path(struct arena *a, const struct sandbox *s);
/* ERR_NOT_FOUND if there is no record, and ERR_NOT_VALID if it is not one of ours. */
MUST_USE bool sandbox_read(struct arena *a, struct sandbox *s, struct err *e);
MUST_USE bool sandbox_write(const struct sandbox *s, struct err *e);
/* Removes its files, then its record. It must have stopped. */
MUST_USE bool sandbox_erase(const struct sandbox *s, int lock, struct err *e);

/* Waits for other processes and threads to finish with it. Closing unlocks; -1 on failure. */
int sandbox_lock(const struct sandbox *s, struct err *e);

/* The record of the process that runs it, and of its first one where that is another. */
char *sandbox_init_path(struct arena *a, const struct sandbox *s);
char *sandbox_process_path(struct arena *a, const struct sandbox *s);
/* A pidfd for its first process, or -1 there if it is not running. */
MUST_USE bool sandbox_process(const struct sandbox *s, int *pidfd, struct err *e);
/* What a driver's role is passed. */
#define SANDBOX_LEASE_FD FIRST_PASSED_FD
#define SANDBOX_LOCK_FD (FIRST_PASSED_FD + 1)
#define SANDBOX_INSTALL_FD (FIRST_PASSED_FD + 2) /* an empty file if there is no script */

/* Returns once it runs. `lock` is from sandbox_lock, and `lease` from address.h. */
MUST_USE bool sandbox_boot(const struct sandbox *s, int lock, int lease, struct err *e);
/* Boots it, unless it is running. */
MUST_USE bool sandbox_resume(const struct sandbox *s, int lock, struct err *e);
/* A running machine's own view of its files, where its overlays notice a change; -1 on failure. */
int sandbox_open_root(const struct sandbox *s, struct err *e);
/* Links stay inside. -1, with errno set, on failure. */
int sandbox_open_inside(int root, const char *path, int flags);
const char *sandbox_read_inside(struct arena *a, int root, const char *path); /* or NULL */
/* Where its agent looks for the controller now. */
struct strings sandbox_agent_addresses(struct arena *a, const struct sandbox *s, int root);
/* Points its agent at these addresses. A running agent is restarted if they are new to it. */
MUST_USE bool sandbox_redirect(struct arena *a, struct sandbox *s, struct strings api_addresses,
			       struct err *e);
/* Returns once every process in it has ended. With no grace, they are killed at once. */
MUST_USE bool sandbox_halt(const struct sandbox *s, int64_t grace, struct err *e);
