#include "task/wire.h"
#include <string.h>

void wire_put_bytes(struct buffer *to, const char *bytes, size_t size)
{
	pack_varint(to, bytes ? size + 1 : 0);
	if (bytes) {
		buffer_append(to, bytes, size);
		buffer_putc(to, '\0');
	}
}

struct task_output wire_get_bytes(struct unpack *from)
{
	size_t size = unpack_varint(from);
	const char *bytes = size ? unpack_bytes(from, size) : NULL;

	return (struct task_output){ bytes, bytes ? size - 1 : 0 };
}

static void put_text(struct buffer *to, const char *text)
{
	wire_put_bytes(to, text, text ? strlen(text) : 0);
}

void wire_put_task(struct buffer *to, const struct task *task)
{
	pack_varint(to, task->id);
	put_text(to, task->command);
	put_text(to, task->directory);
	wire_put_bytes(to, task->input, task->input_size);
}

struct task wire_get_task(struct unpack *from)
{
	struct task task = { .id = unpack_varint(from) };

	task.command = wire_get_bytes(from).bytes;
	task.directory = wire_get_bytes(from).bytes;

	struct task_output input = wire_get_bytes(from);

	task.input = input.bytes;
	task.input_size = input.size;
	return task;
}

void wire_put_result(struct buffer *to, const struct task_result *result)
{
	pack_varint(to, result->id);
	pack_varint(to, result->status + 1);
	pack_varint(to, result->signal);
	pack_varint(to, result->rank);
	pack_varint(to, result->slot);
	pack_real(to, result->start_s);
	pack_real(to, result->seconds);
	wire_put_bytes(to, result->out.bytes, result->out.size);
	wire_put_bytes(to, result->err.bytes, result->err.size);
}

struct task_result wire_get_result(struct unpack *from)
{
	struct task_result result = { .id = unpack_varint(from) };

	result.status = (int)unpack_varint(from) - 1;
	result.timed_out = result.status < 0;
	result.signal = (int)unpack_varint(from);
	result.rank = (int)unpack_varint(from);
	result.slot = (int)unpack_varint(from);
	result.start_s = unpack_real(from);
	result.seconds = unpack_real(from);
	result.out = wire_get_bytes(from);
	result.err = wire_get_bytes(from);
	return result;
}
