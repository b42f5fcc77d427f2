#include "base/text.h"
#include "format/graph6.h"
#include "scan/scan.h"

struct writer {
	struct consumer consumer;
	const struct index *index;
};

static int write_row(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	const struct index *index = ((struct writer *)consumer)->index;
	char *at = buffer_room(&lane->out, NUMBER_TEXT_SIZE);
	struct exact value;

	if (scales_weigh(lane->state, index, tree, &value, &lane->error))
		return -1;
	lane->out.size += format_integer(at, tree->order) - at;
	buffer_putc(&lane->out, '\t');
	index_put_value(index, value, &lane->out);
	buffer_putc(&lane->out, '\t');
	sparse6_put(tree, &lane->out);
	buffer_putc(&lane->out, '\n');
	return 0;
}

struct consumer *each_writer(const struct index *index)
{
	struct writer *writer = NEW(struct writer, 1);

	writer->index = index;
	writer->consumer = (struct consumer){ sizeof(struct scales), .writes_each_tree = true, .tree = write_row };
	return &writer->consumer;
}
