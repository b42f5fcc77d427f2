#include "base/progress.h"
#include "math/random.h"
#include "people/makers.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_SHIFT_S = 900, FIRST_LEAVES_S = 6 * HOUR_S, PEAK_S = 3 * HOUR_S, STAY_S = 8 * HOUR_S, STRIDE = 7919 };

static int begin(struct plans_writer *w, const struct population *people, int64_t copies, struct error *e)
{
	if ((double)copies * (double)people->stages.count > MOST_STAGES)
		return error_set(e, "the clones would have over 2^31 activities");
	progress_start("persons", (double)people->persons.count);
	return plans_begin(w, people, e);
}

static void shift_times(struct stage *stages, const struct stage *original, size_t count, int32_t shift_s)
{
	for (size_t i = 0; i < count; i++)
		if (original[i].end_s != NO_TIME)
			stages[i].end_s = original[i].end_s + shift_s > 0 ? original[i].end_s + shift_s : 0;
}

int make_clones(struct plans_writer *w, const struct population *people, int64_t copies, uint64_t seed, struct error *e)
{
	struct buffer id = { 0 };
	int status = begin(w, people, copies, e);

	for (size_t i = 0; !status && i < people->persons.count; i++) {
		const struct person *person = &people->persons.items[i];
		const struct stage *original = &people->stages.items[person->first_stage];
		struct stage *stages = alloc_copy(original, person->stage_count, sizeof *stages);
		struct random random = random_stream(seed, i);

		for (int64_t copy = 0; !status && copy < copies; copy++) {
			buffer_clear(&id);
			buffer_puts(&id, person_id(people, i));
			/* The original gets a suffix too, or "1" and its copy could clash with a person "1_1". */
			if (copies > 1)
				buffer_printf(&id, "_%lld", (long long)copy);
			status = plans_put(w, id.data, stages, person->stage_count, e);
			shift_times(stages, original, person->stage_count,
				    (int32_t)random_below(&random, 2 * MOST_SHIFT_S + 1) - MOST_SHIFT_S);
		}
		free(stages);
		progress_add(1);
	}
	buffer_free(&id);
	return status;
}

static bool only_drives(const struct stage *stage)
{
	while (stage->mode == MODE_CAR)
		stage++;
	return stage->mode == MODE_NONE;
}

int make_commuter_clones(struct plans_writer *w, const struct population *people, int64_t copies, struct error *e)
{
	char id[NUMBER_TEXT_SIZE];
	int status = begin(w, people, copies, e);
	int64_t number = 0;

	for (size_t i = 0; !status && i < people->persons.count; i++) {
		const struct person *person = &people->persons.items[i];
		struct stage *stages =
			alloc_copy(&people->stages.items[person->first_stage], person->stage_count, sizeof *stages);

		for (size_t k = 0; k < person->stage_count; k++) {
			stages[k].end_s = NO_TIME;
			stages[k].duration_s = k > 0 && k + 1 < person->stage_count ? STAY_S : NO_TIME;
		}
		for (int64_t copy = 0; !status && copy < copies && only_drives(stages); copy++, number++) {
			stages->end_s = FIRST_LEAVES_S + (int32_t)(number * STRIDE % PEAK_S);
			*format_integer(id, number) = 0;
			status = plans_put(w, id, stages, person->stage_count, e);
		}
		free(stages);
		progress_add(1);
	}
	return status;
}
