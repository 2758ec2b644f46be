/* A system machine's part of a sandbox's record, and of its making and removal. */
#pragma once

#include "cloud/local/driver.h"

extern const struct sandbox_driver system_driver;

/* Of the client that bootstrapped the controller. */
char *system_image_store(struct arena *a, const char *controller_dir);
/* What the machine has changed of its image. */
char *system_upper_path(struct arena *a, const struct sandbox *s);
/* For a role: `argv` is its name, the controller's directory, and the machine's ID. */
MUST_USE bool system_read_machine(struct arena *a, int argc, char **argv, struct sandbox *s,
				  struct err *e);
