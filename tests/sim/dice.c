/* SplitMix64. */
#include "sim.h"

static uint64_t roll(struct dice *dice)
{
	uint64_t z = dice->state += 0x9e3779b97f4a7c15;
	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
	z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
	return z ^ (z >> 31);
}

static void fill(struct random *source, void *bytes, size_t length)
{
	struct dice *dice = CONTAINER_OF(source, struct dice, random);
	for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
		uint64_t value = roll(dice);
		memcpy((char *)bytes + at, &value, min_i64(sizeof value, length - at));
	}
}

struct dice dice_new(uint64_t seed, uint64_t stream)
{
	struct dice dice = { { fill }, seed };
	dice.state = roll(&dice) ^ stream;
	dice.state = roll(&dice);
	return dice;
}

int64_t dice_below(struct dice *dice, int64_t limit)
{
	return limit > 0 ? (int64_t)(roll(dice) % (uint64_t)limit) : 0;
}

bool dice_one_in(struct dice *dice, int64_t n)
{
	return n > 0 && dice_below(dice, n) == 0;
}
