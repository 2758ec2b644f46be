/* libFuzzer's entry, for the target that $GEAS_FUZZ_TARGET names. */
#include <stdio.h>

#include "base/str.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
		if (str_eq(target->name, getenv("GEAS_FUZZ_TARGET"))) {
			fuzz_run(target, bytes, length);
			return 0;
		}
	}
	fputs("GEAS_FUZZ_TARGET must name a directory of tests/fuzz/corpus\n", stderr);
	_Exit(2);
}
