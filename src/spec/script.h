/* The shell script that the arguments of exec and juju-exec stand for. */
#pragma once

#include "base/str.h"

/* As in Juju, one word is a script. Several stay words, but a bare | or ; still acts. */
const char *script_from_words(struct arena *a, struct strings words);
