#include "controller/reconcile/queue.h"
#include "expect.h"

#define KEYS 200
#define STEPS 20000

TEST(an_idmap_agrees_with_an_array)
{
	static char values[KEYS];
	SCOPED(idmap_free) struct idmap map = { 0 };
	bool present[KEYS] = { 0 };

	for (int step = 0; step < STEPS; step++) {
		int64_t key = 1 + (int64_t)pick(KEYS - 1);
		void *expected = present[key] ? &values[key] : NULL;

		assert_ptr_equal(idmap_get(&map, key), expected);
		present[key] = pick(2);
		if (present[key])
			idmap_put(&map, key, &values[key]);
		else
			assert_ptr_equal(idmap_take(&map, key), expected);
	}
}

TEST(keys_come_once_and_in_order)
{
	SCOPED(queue_free) struct key_queue queue = { 0 };

	queue_add(&queue, 7);
	queue_add(&queue, 3);
	queue_add(&queue, 7);
	assert_int_equal(queue_take(&queue, 0), 7);
	queue_add(&queue, 7);
	assert_int_equal(queue_take(&queue, 0), 3);
	assert_int_equal(queue_take(&queue, 0), 7);
	assert_int_equal(queue_take(&queue, 0), 0);
}

TEST(a_key_is_due_at_its_earliest_timer_and_no_other)
{
	SCOPED(queue_free) struct key_queue queue = { 0 };
	int64_t due[KEYS] = { 0 };

	for (int64_t now = 1; now < STEPS; now++) {
		int64_t key = 1 + (int64_t)pick(KEYS - 1);
		int64_t time = now + 1 + (int64_t)pick(500);

		queue_add_at(&queue, key, time);
		due[key] = due[key] ? min_i64(due[key], time) : time;
		while ((key = queue_take(&queue, now))) {
			assert_int_equal(due[key], now);
			due[key] = 0;
		}
		for (key = 1; key < KEYS; key++)
			assert_true(due[key] == 0 || due[key] >= queue_next_due(&queue));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(an_idmap_agrees_with_an_array),
		CASE(keys_come_once_and_in_order),
		CASE(a_key_is_due_at_its_earliest_timer_and_no_other),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
