#include "base/map.h"
#include "format/archive.h"
#include "format/delta.h"
#include "io/record.h"
#include <stdlib.h>
#include <zlib.h>

enum { BLOCK_BYTES = ARCHIVE_BLOCK_BYTES_MAX / 4, DEFLATE_LEVEL = 3 };

struct writer {
	struct consumer consumer;
	FILE *file;
	uint64_t chain; /* the hash of all records so far */
};

struct block {
	struct delta delta;
	struct buffer raw, body;
	uint64_t trees;
	struct tree hung;
};

static void write_chained(struct writer *writer, const char *name, const struct buffer *body)
{
	struct buffer payload = { 0 };

	pack_u64(&payload, writer->chain);
	if (body->size)
		buffer_append(&payload, body->data, body->size);
	record_write(writer->file, name, ARCHIVE_VERSION, payload.data, payload.size);
	writer->chain = hash_bytes(0, payload.data, payload.size);
	buffer_free(&payload);
}

/* Move the raw bytes to the body. */
static int deflate_block(struct block *block, struct error *e)
{
	delta_flush_runs(&block->delta, &block->raw);
	pack_varint(&block->body, block->raw.size);
	uLongf size = compressBound(block->raw.size);
	Bytef *packed = (Bytef *)buffer_room(&block->body, size);
	int status = compress2(packed, &size, (Bytef *)block->raw.data, block->raw.size, DEFLATE_LEVEL);

	block->body.size += size;
	block->raw.size = 0;
	delta_reset(&block->delta);
	return status == Z_OK ? 0 : error_set(e, "cannot compress: %s", zError(status));
}

static void free_block(void *state)
{
	struct block *block = state;

	free(block->delta.numbers.items);
	buffer_free(&block->raw);
	buffer_free(&block->body);
	tree_free(&block->hung);
}

static int pack_generated(const struct section *section, struct block *head, struct error *e)
{
	const struct run_list *definitions = &section->catalog->definitions;
	struct buffer bounds = { 0 };

	bounds_put(&section->bounds, &bounds);
	pack_text(&head->body, bounds.data);
	buffer_free(&bounds);
	pack_varint(&head->body, section->shard.res);
	pack_varint(&head->body, section->shard.mod);
	pack_varint(&head->body, section->trees);
	for (size_t i = 0; i < definitions->runs.count; i++)
		delta_put_run(&head->delta, &definitions->runs.items[i], &head->raw);
	return deflate_block(head, e);
}

static int write_head(struct consumer *consumer, const struct section *section, struct error *e)
{
	struct block head = { 0 };

	pack_varint(&head.body, section->order);
	int status = section->catalog ? pack_generated(section, &head, e) : 0;

	write_chained((struct writer *)consumer, ARCHIVE_HEAD, &head.body);
	free_block(&head);
	return status;
}

static int write_block(struct consumer *consumer, struct lane *lane)
{
	struct block *block = lane->state;

	if (!block->trees)
		return 0;
	block->body.size = 0;
	pack_varint(&block->body, block->trees);
	block->trees = 0;
	if (deflate_block(block, &lane->error) || lane_await_turn(lane))
		return -1;
	write_chained((struct writer *)consumer, ARCHIVE_BLOCK, &block->body);
	return 0;
}

static int add_run(struct consumer *consumer, struct lane *lane, const struct run *run)
{
	struct block *block = lane->state;

	delta_put_run(&block->delta, run, &block->raw);
	block->trees += run->end - run->first;
	return block->raw.size < BLOCK_BYTES ? 0 : write_block(consumer, lane);
}

static int add_tree(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	struct block *block = lane->state;

	delta_put_tree(&block->delta, tree_in_preorder(tree, &block->hung), &block->raw);
	block->trees++;
	return block->raw.size < BLOCK_BYTES ? 0 : write_block(consumer, lane);
}

static int write_end(struct consumer *consumer, struct output *output, struct error *e)
{
	write_chained((struct writer *)consumer, ARCHIVE_END, &(struct buffer){ 0 });
	return output_check(output, e);
}

struct consumer *archive_writer(FILE *file)
{
	struct writer *writer = NEW(struct writer, 1);

	writer->file = file;
	writer->consumer = (struct consumer){
		.state_size = sizeof(struct block),
		.begin = write_head,
		.run = add_run,
		.tree = add_tree,
		.end_piece = write_block,
		.finish = write_end,
		.free_state = free_block,
	};
	return &writer->consumer;
}
