#include "cloud/zones.h"
#include "expect.h"

#define ZONES 4
#define TURNS 12

static const char *const names[ZONES] = { "az10", "az9", "default", "az1" };

static struct strings rank(const int64_t room[ZONES], struct zone_turn *turns, size_t count,
			   const char *constraints)
{
	struct zone zones[ZONES];
	struct instance_request request = { .constraints = json(constraints),
					    .zone_turns = { turns, count } };

	for (size_t i = 0; i < ZONES; i++)
		zones[i] = (struct zone){ names[i], room[i] };
	return zones_rank(a, &request, (struct zones){ zones, ZONES });
}

TEST(the_emptiest_zone_with_room_comes_first)
{
	const int64_t room[ZONES] = { 1, 1, 0, 1 };
	struct zone_turn turns[] = {
		{ .id = 1, .zone = "az1" },
		{ .id = 2, .zone = "az9", .left_before = 4 },
		{ .id = 3, .zone = "gone" },
		{ .id = 4, .number = 4 },
	};

	expect_strings(rank(room, NULL, 0, "{}"), "az1 az9 az10 default");
	expect_strings(rank(room, turns, COUNT_OF(turns), "{}"), "az9 az10 az1 default");
	expect_strings(rank(room, turns, COUNT_OF(turns), "{'zones':['az1','az10']}"), "az10 az1");
	expect_strings(rank(room, turns, COUNT_OF(turns), "{'zones':['gone']}"), "");
}

static unsigned seed;

static int64_t below(int64_t limit)
{
	return rand_r(&seed) % limit;
}

/* One at a time, each seeing where the others are. A machine that leaves frees its node. */
static void place_slowly(const int64_t room[ZONES], struct zone_turn turns[TURNS])
{
	for (size_t i = 0; i < TURNS; i++) {
		int64_t left[ZONES];

		memcpy(left, room, sizeof left);
		for (size_t j = 0; j < i; j++)
			left[str_index(names, ZONES, turns[j].zone)] -=
				!turns[j].left_before || turns[j].left_before > turns[i].id;
		turns[i].zone = rank(left, turns, i + 1, "{}").items[0];
	}
}

TEST(fellows_that_are_not_yet_made_change_nothing)
{
	for (unsigned round = 0; round < 300; round++) {
		int64_t room[ZONES];
		struct zone_turn slow[TURNS], fast[TURNS];

		seed = round;
		for (size_t i = 0; i < ZONES; i++)
			room[i] = below(4);
		room[below(ZONES)] = TURNS;
		for (int64_t i = 0; i < TURNS; i++)
			slow[i] = fast[i] = (struct zone_turn){
				.id = i + 1,
				.left_before = below(4) ? 0 : i + 2 + below(5),
				.number = 2 * i + below(2),
			};
		place_slowly(room, slow);
		for (size_t i = 0; i < TURNS; i++)
			assert_string_equal(rank(room, fast, i + 1, "{}").items[0], slow[i].zone);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_emptiest_zone_with_room_comes_first),
		CASE(fellows_that_are_not_yet_made_change_nothing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
