#include "routing/router.h"
#include "base/progress.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

enum { BATCH = 256, NONE_FOUND = 0 /* a word that starts no route */ };

static int32_t follow(const struct link_times *times, const struct stage *stage, const uint64_t *route, int32_t start_s,
		      int32_t *closed_s)
{
	return link_times_follow(times, route_walk(stage->link, route), start_s, closed_s);
}

request_list requests_of(const struct population *people, const struct link_times *times, enum request_kind kind)
{
	bool time_matters = times->bin_s < LATEST_S;
	request_list requests = { 0 };
	int32_t time_s = 0;

	for (uint32_t i = 0; i < people->stages.count; i++) {
		const struct stage *stage = &people->stages.items[i];
		int32_t start_s = time_matters ? stage_leaves_s(stage, time_s) : 0, closed_s = 0;

		start_s = start_s < LATEST_S ? start_s : LATEST_S;
		if (stage->mode == MODE_NONE || !time_matters)
			time_s = 0;
		else if (stage->route == NO_ROUTE)
			time_s = start_s + stage_teleport_s(people, stage);
		else
			time_s =
				start_s + follow(times, stage, &people->routes.items[stage->route], start_s, &closed_s);
		if (stage->mode == MODE_CAR &&
		    (kind == LEGS_BY_CAR || (kind == LEGS_UNROUTED ? stage->route == NO_ROUTE : closed_s > 0)))
			PUSH(&requests, (struct request){ i, start_s });
	}
	return requests;
}

static void sort_by_bin(request_list *requests, int32_t bin_s)
{
	size_t bins = LATEST_S / bin_s + 1, *first = NEW(size_t, bins + 1);
	struct request *sorted = NEW(struct request, requests->count);

	for (size_t i = 0; i < requests->count; i++)
		first[requests->items[i].start_s / bin_s + 1]++;
	for (size_t bin = 1; bin < bins; bin++)
		first[bin] += first[bin - 1];
	for (size_t i = 0; i < requests->count; i++)
		sorted[first[requests->items[i].start_s / bin_s]++] = requests->items[i];
	free(requests->items);
	free(first);
	requests->items = sorted;
}

static route_words search_batch(const struct hierarchy *h, const struct population *people,
				const struct request *requests, size_t count)
{
	struct route_search search = { 0 };
	route_words words = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct stage *stage = &people->stages.items[requests[i].stage];
		size_t start = words.count;

		if (!hierarchy_route(h, &search, stage[0].link, stage[1].link, &words) ||
		    words.count - start > ROUTE_MOST_WORDS) {
			words.count = start;
			PUSH(&words, NONE_FOUND);
		}
	}
	route_search_free(&search);
	progress_add((double)count);
	return words;
}

/* Append the routes to found, in order. */
static void search_all(const struct hierarchy *h, const struct population *people, const struct request *requests,
		       size_t count, struct buffer *found)
{
	size_t batches = (count + BATCH - 1) / BATCH;
	route_words *words = NEW(route_words, batches);

#pragma omp parallel for schedule(dynamic) if (batches > 1)
	for (size_t i = 0; i < batches; i++)
		words[i] = search_batch(h, people, requests + i * BATCH, i + 1 < batches ? BATCH : count - i * BATCH);
	for (size_t i = 0; i < batches; i++) {
		buffer_append(found, words[i].items, words[i].count * sizeof *words[i].items);
		free(words[i].items);
	}
	free(words);
}

static struct buffer search_own_share(struct hierarchy *h, const struct population *people,
				      const struct link_times *times, const request_list *requests)
{
	size_t first = requests->count * rank_self() / rank_count(),
	       end = requests->count * (rank_self() + 1) / rank_count();
	size_t links = people->net->links.count;
	uint32_t *cost_s = NEW(uint32_t, links), *weighed_s = NEW(uint32_t, links);
	struct buffer found = { 0 };

	progress_start("routes", (double)(end - first));
	for (size_t next = first; first < end; first = next) {
		int32_t bin = requests->items[first].start_s / times->bin_s;

		while (next < end && requests->items[next].start_s / times->bin_s == bin)
			next++;
		link_times_costs(times, bin, cost_s);
		if (memcmp(cost_s, weighed_s, links * sizeof *cost_s))
			hierarchy_weigh(h, memcpy(weighed_s, cost_s, links * sizeof *cost_s));
		search_all(h, people, requests->items + first, next - first, &found);
	}
	progress_end();
	free(cost_s);
	free(weighed_s);
	return found;
}

static void share_with_all(struct buffer *found)
{
	struct buffer all = { 0 };

	ranks_gather(found->data, found->size, &all);
	ranks_broadcast(&all.size, sizeof all.size, 0);
	if (rank_self() > 0)
		all.data = alloc(all.size, 1);
	ranks_broadcast(all.data, all.size, 0);
	buffer_free(found);
	*found = all;
}

static void offer_route(const struct router *router, struct population *people, const struct link_times *times,
			struct request request, const uint64_t *route, struct routing_result *result)
{
	struct stage *stage = &people->stages.items[request.stage];

	if (stage->route != NO_ROUTE) {
		int32_t closed_s, new_s = follow(times, stage, route, request.start_s, &closed_s);
		int32_t old_s = follow(times, stage, &people->routes.items[stage->route], request.start_s, &closed_s);

		result->old_s += old_s;
		result->best_s += new_s < old_s ? new_s : old_s;
		if (new_s >= old_s || router->only_compares)
			return;
	}
	stage->route = people->routes.count;
	stage->travel_s = NO_TIME;
	for (size_t i = 0, count = route_word_count(route); i < count; i++)
		PUSH(&people->routes, route[i]);
}

int router_serve(struct router *router, struct population *people, const struct link_times *times,
		 request_list *requests, struct routing_result *result, struct error *e)
{
	*result = (struct routing_result){ 0 };
	if (!requests->count)
		return 0;
	stats_phase("hierarchy");
	if (!router->hierarchy.net && hierarchy_build(&router->hierarchy, people->net, e))
		return -1;
	stats_phase("route");
	sort_by_bin(requests, times->bin_s);
	struct buffer found = search_own_share(&router->hierarchy, people, times, requests);

	if (rank_count() > 1)
		share_with_all(&found);
	const uint64_t *route = (const uint64_t *)found.data;

	for (size_t i = 0; i < requests->count; i++) {
		if (*route != NONE_FOUND)
			offer_route(router, people, times, requests->items[i], route, result);
		else
			result->impossible += people->stages.items[requests->items[i].stage].route == NO_ROUTE;
		route += *route == NONE_FOUND ? 1 : route_word_count(route);
	}
	if (result->best_s < result->old_s)
		population_tidy_routes(people);
	stats_work((double)requests->count, "routes");
	buffer_free(&found);
	free(requests->items);
	return people->routes.count < NO_ROUTE ? 0 : error_set(e, "the routes take over 2^32 words");
}

void router_free(struct router *router)
{
	hierarchy_free(&router->hierarchy);
}
