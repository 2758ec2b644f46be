/* A shell script being written: the functions of this folder's .sh files, and then calls. */
#pragma once

#include "base/buf.h"
#include "base/str.h"

struct script {
	struct arena *arena;
	struct buf text;
};

/* For SCOPED(script_free) struct script s = script_begin(a); */
struct script script_begin(struct arena *a);
void script_free(struct script *s);

/* `function` is written as it is, and each word is quoted. */
void script_call(struct script *s, const char *function, struct strings words);
#define CALL(s, function, ...) script_call(s, function, STRINGS_OF(__VA_ARGS__))
/* Calls it as a step that status shows, and whose failure is only a warning. */
void script_attempt(struct script *s, const char *step, const char *function, struct strings words);
void script_put_file(struct script *s, const char *path, const char *mode, const char *text);
