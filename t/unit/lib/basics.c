#include "base/map.h"
#include "base/text.h"
#include "io/pack.h"
#include "math/philox.h"
#include "math/random.h"
#include "tap.h"
#include <stdlib.h>
#include <string.h>

static void test_map(void)
{
	struct map map = { 0 };
	bool right = map_find(&map, "", 0) == -1;

	for (size_t i = 0; i < 100000; i++)
		right &= map_add(&map, &i, sizeof i) == i;
	for (size_t i = 0; i < 100010; i++)
		right &= map_find(&map, &i, sizeof i) == (i < 100000 ? (ptrdiff_t)i : -1);
	CHECK(right);
	CHECK(map_add(&map, "ab", 2) == 100000 && map_add(&map, "", 0) == 100001 && map_add(&map, "abc", 2) == 100000);
	CHECK(!strcmp(map_key(&map, 100000), "ab"));
	map_free(&map);
}

static void test_numbers(void)
{
	struct random r = random_stream(1, 0);
	char text[NUMBER_TEXT_SIZE];
	double value, list[3];
	int64_t whole;
	bool right = true;

	for (int i = 0; i < 20000; i++) {
		double x = random_normal(&r) * pow(10, i % 24 - 12);

		right &= parse_real(format_real(text, x), &value) && value == x;
		*format_fixed(text, x, i % 9) = 0;
		right &= parse_real(text, &value) && value == strtod(text, NULL);
		right &= fabs(value - x) <= 0.5 * pow(10, -(i % 9)) + 1e-15 * fabs(x);
	}
	CHECK(right);
	*format_fixed(text, -0.0004, 3) = 0;
	CHECK(!strcmp(text, "0.000"));
	*format_integer(text, INT64_MIN) = 0;
	CHECK(!strcmp(text, "-9223372036854775808"));
	CHECK(!parse_real("nan", &value) && !parse_real("1e999", &value) && !parse_real(".", &value));
	CHECK(!parse_real("--1", &value) && !parse_real("-+1", &value) && !parse_real("0x10", &value));
	CHECK(parse_integer("1e18", &whole) && whole == 1000000000000000000);
	CHECK(!parse_integer("1.5", &whole) && !parse_integer("9223372036854775808", &whole));
	CHECK(parse_reals("1, 2 ,3", ',', list, 3) == 3 && list[2] == 3);
	CHECK(parse_reals("1,2,3,4", ',', list, 3) == -1 && parse_reals("1,", ',', list, 3) == -1);
}

static void test_random(void)
{
	struct philox zero = philox(0, 0, 0), other = philox(5 | 6ull << 32, 1 | 2ull << 32, 3 | 4ull << 32);
	struct random r = random_stream(7, 3);
	double sum = 0, squares = 0;
	int sixes = 0;

	CHECK(zero.word[0] == 0x6627e8d5 && zero.word[3] == 0x9b00dbd8);
	CHECK(other.word[0] == 0xc0c839bc && other.word[3] == 0x2d4623d0);
	for (int i = 0; i < 60000; i++) {
		double x = random_normal(&r);

		sum += x;
		squares += x * x;
		sixes += random_below(&r, 6) == 5;
	}
	CHECK_NEAR(sum / 60000, 0, 0.02);
	CHECK_NEAR(squares / 60000, 1, 0.03);
	CHECK_NEAR(sixes, 10000, 400);
}

static void test_pack(void)
{
	struct buffer b = { 0 };

	pack_varint(&b, UINT64_MAX);
	pack_text(&b, "name");
	pack_real(&b, 0.1);
	for (size_t size = 0; size <= b.size; size++) {
		struct unpack u = unpack_start(b.data, size);
		bool right =
			unpack_varint(&u) == UINT64_MAX && !strcmp(unpack_text(&u), "name") && unpack_real(&u) == 0.1;

		CHECK(right == (size == b.size) && u.failed == !right);
	}
	buffer_free(&b);
}

int main(void)
{
	const size_t size = (5 << 20) + 3;

	for (int round = 0; round < 2; round++) {
		char *block = alloc_aligned(size, 1);

		CHECK(!block[0] && !memcmp(block, block + 1, size - 1) && (uintptr_t)block % 64 == 0);
		memset(block, 1, size);
		free(block);
	}
	test_map();
	test_numbers();
	test_random();
	test_pack();
	return tap_finish();
}
