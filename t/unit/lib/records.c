/* Every truncation and every damaged byte of a file of records is noticed. */
#include "io/record.h"
#include "tap.h"
#include <string.h>

/* How many records are read, and the status that ends the reading. */
static int read_back(const char *bytes, size_t size, struct record *record, int *status)
{
	FILE *file = fopen("records", "w");
	struct error e;
	int count = 0;

	fwrite(bytes, 1, size, file);
	fclose(file);
	struct input *in = input_open("records", &e);

	while ((*status = record_read(in, record, &e)) > 0)
		count += !record_expect(in, record, "twelve-chars", 2, &e);
	input_close(in);
	return count;
}

int main(void)
{
	const size_t first_size = RECORD_OVERHEAD + 5;
	struct buffer file = { 0 };
	struct record record = { 0 };
	int status;

	record_append(&file, "twelve-chars", 2, "hello", 5);
	record_append(&file, "twelve-chars", 1, NULL, 0);
	CHECK(read_back(file.data, file.size, &record, &status) == 2 && !status);
	for (size_t size = first_size + 1; size < file.size; size++)
		CHECK(read_back(file.data, size, &record, &status) == 1 && status < 0 && record.torn &&
		      record.offset == first_size);
	for (size_t i = 0; i < file.size; i++) {
		file.data[i] ^= 0x10;
		CHECK(read_back(file.data, file.size, &record, &status) < 2 && status < 0 && !record.torn);
		file.data[i] ^= 0x10;
	}
	record_append(&file, "twelve-chars", 3, "later", 5);
	CHECK(read_back(file.data, file.size, &record, &status) == 2 && !strcmp(record.payload.data, "later"));
	return tap_finish();
}
