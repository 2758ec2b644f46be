#include "spec/unit_state.h"

bool unit_state_check(const json_t *state, struct err *e)
{
	size_t total = 0;

	JSON_EACH_KEY (key, value, state) {
		if (!json_is_string(value))
			return err_set(e, ERR_NOT_VALID, "the value of \"%s\" must be text", key);
		if (strlen(key) > UNIT_STATE_KEY_MAX)
			return err_set(e, ERR_LIMIT, "a key of a unit's state is at most %d bytes",
				       UNIT_STATE_KEY_MAX);
		if (json_string_length(value) > UNIT_STATE_VALUE_MAX)
			return err_set(e, ERR_LIMIT, "the value of \"%s\" is over %zu KiB", key,
				       UNIT_STATE_VALUE_MAX / KIB);
		total += strlen(key) + json_string_length(value);
	}
	return total <= UNIT_STATE_MAX ||
	       err_set(e, ERR_LIMIT, "a unit's state is at most %zu MiB", UNIT_STATE_MAX / MIB);
}
