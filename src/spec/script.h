/* The shell script that the arguments of exec and juju-exec stand for. */
#pragma once

#include "base/str.h"

/* The exit status of a command that could not be started, as a shell has it. */
#define CANNOT_EXECUTE 126

/* As in Juju, one word is a script. Several stay words, but a bare | or ; still acts. */
const char *script_from_words(struct arena *a, struct strings words);
