#include "flow/flow.h"
#include "base/progress.h"
#include "par/ranks.h"
#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
	HELD_BYTES_MAX = 1 << 19, /* a lane's output is still in the cache when it is written */
	WRITTEN_RUN_MAX = 1024,
};

struct flow *flow_open(struct consumer *consumer, struct output *output, int threads)
{
	struct flow *flow = NEW(struct flow, 1);

	flow->consumer = consumer;
	flow->output = output;
	flow->threads = threads;
	flow->lanes = NEW(struct lane *, threads);
	for (int i = 0; i < threads; i++) {
		flow->lanes[i] = alloc_aligned(1, sizeof(struct lane));
		flow->lanes[i]->flow = flow;
		flow->lanes[i]->state = alloc_aligned(1, consumer->state_size + 64);
	}
	pthread_mutex_init(&flow->reading, NULL);
	pthread_mutex_init(&flow->writing, NULL);
	pthread_cond_init(&flow->turn_passed, NULL);
	if (output)
		flow->spout = spout_open(output->file);
	return flow;
}

int flow_close(struct flow *flow, struct error *e)
{
	struct consumer *consumer = flow->consumer;
	int status = consumer->finish ? consumer->finish(consumer, flow->output, e) : 0;

	if (!status && flow->output)
		status = output_commit(flow->output, e);
	for (int i = 0; i < flow->threads; i++) {
		struct lane *lane = flow->lanes[i];

		if (consumer->free_state)
			consumer->free_state(lane->state);
		free(lane->state);
		buffer_free(&lane->out);
		tree_free(&lane->tree);
		free(lane);
	}
	spout_close(&flow->spout);
	free(flow->lanes);
	free(flow);
	if (consumer->free)
		consumer->free(consumer);
	free(consumer);
	return status;
}

int lane_await_turn(struct lane *lane)
{
	struct flow *flow = lane->flow;

	pthread_mutex_lock(&flow->writing);
	while (flow->turn != lane->position.piece)
		pthread_cond_wait(&flow->turn_passed, &flow->writing);
	pthread_mutex_unlock(&flow->writing);
	return flow->failed ? -1 : 0;
}

static int write_in_turn(struct lane *lane)
{
	struct output *output = lane->flow->output;

	if (lane_await_turn(lane))
		return -1;
	spout_write(&lane->flow->spout, lane->out.data, lane->out.size);
	lane->out.size = 0;
	return output_check(output, &lane->error);
}

int lane_tree(struct lane *lane, const struct tree *tree)
{
	struct consumer *consumer = lane->flow->consumer;

	if (consumer->tree && consumer->tree(consumer, lane, tree))
		return -1;
	lane->position.tree++;
	return lane->out.size < HELD_BYTES_MAX ? 0 : write_in_turn(lane);
}

int lane_unroll(struct lane *lane, const struct run *run)
{
	const struct section *section = lane->flow->section;
	int status = 0;

	tree_resize(&lane->tree, section->order);
	run_place_rest(section->catalog, run, &lane->tree);
	for (uint32_t head = run->first; head < run->end && !status; head++) {
		run_place_head(section->catalog, head, &lane->tree);
		status = lane_tree(lane, &lane->tree);
	}
	lane->position.tree -= run->end - run->first;
	return status;
}

int lane_run(void *context, const struct run *run)
{
	struct lane *lane = context;
	struct consumer *consumer = lane->flow->consumer;

	for (struct run part = *run; part.first < run->end; part.first = part.end) {
		part.end = consumer->writes_each_tree ? MIN(run->end, part.first + WRITTEN_RUN_MAX) : run->end;
		if (consumer->run ? consumer->run(consumer, lane, &part) : consumer->tree && lane_unroll(lane, &part))
			return -1;
		lane->position.tree += part.end - part.first;
		if (lane->out.size >= HELD_BYTES_MAX && write_in_turn(lane))
			return -1;
	}
	return 0;
}

int lane_fail_at(struct lane *lane, const char *name, const char *unit, uint64_t number)
{
	if (lane->flow->output && ferror(lane->flow->output->file))
		return -1;
	return error_prefix(&lane->error, "%s%s%llu", name, unit, (unsigned long long)number);
}

/* A failure to read takes a turn like a piece, so that earlier failures come first. */
static int take_piece(struct lane *lane, struct producer *producer, struct piece *piece)
{
	struct flow *flow = lane->flow;
	int status = 0;

	pthread_mutex_lock(&flow->reading);
	if (!flow->exhausted && !flow->failed)
		status = producer->next(producer, piece, &lane->error);
	flow->exhausted = status <= 0;
	lane->position = (struct position){ .piece = flow->pieces };
	flow->pieces += status != 0;
	pthread_mutex_unlock(&flow->reading);
	return status;
}

static void pass_turn(struct lane *lane, int status)
{
	struct flow *flow = lane->flow;

	if (flow->output)
		status |= write_in_turn(lane);
	pthread_mutex_lock(&flow->writing);
	if (status && (!flow->failed || lane->position.piece < flow->failed_piece)) {
		flow->error = lane->error;
		flow->failed_piece = lane->position.piece;
		flow->failed = true;
	}
	flow->trees += lane->position.tree;
	flow->turn++;
	pthread_cond_broadcast(&flow->turn_passed);
	pthread_mutex_unlock(&flow->writing);
}

static int play_piece(struct lane *lane, struct producer *producer, struct piece *piece)
{
	struct consumer *consumer = lane->flow->consumer;
	int sharers = lane->flow->shared_by_ranks ? rank_count() : 1;

	if (sharers > 1 && (int)(lane->position.piece % sharers) != rank_self())
		return 0;
	if (producer->play(producer, piece, lane) || (consumer->end_piece && consumer->end_piece(consumer, lane)))
		return -1;
	progress_add((double)lane->position.tree * sharers);
	return 0;
}

int flow_section(struct flow *flow, const struct section *section, struct producer *producer, struct error *e)
{
	flow->section = section;
	flow->exhausted = false;
	if (flow->consumer->begin && flow->consumer->begin(flow->consumer, section, e))
		return -1;
#pragma omp parallel num_threads(flow->threads)
	{
		struct lane *lane = flow->lanes[omp_get_thread_num()];
		struct piece piece = { 0 };

		for (int taken; (taken = take_piece(lane, producer, &piece));)
			pass_turn(lane, taken < 0 ? -1 : play_piece(lane, producer, &piece));
		buffer_free(&piece.bytes);
		buffer_free(&piece.scratch);
	}
	if (flow->failed)
		*e = flow->error;
	return flow->failed ? -1 : 0;
}
