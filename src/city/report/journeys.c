/* The plain tables: the summary, trips, links and positions. */
#include "formats/bulk_rows.h"
#include "report/reports.h"
#include "report/time_order.h"
#include <inttypes.h>

void report_summary(const struct findings *f, FILE *out)
{
	const struct study *s = f->study;
	bool many = s->days.count > 1;

	fprintf(out, "%strips\tentries\ttrip_seconds\tforced\tlast\tchecksum%s%s\n", many ? "day\t" : "",
		many ? "\tgap" : "", f->contacts ? "\tcontacts\treached" : "");
	for (size_t i = 0; i < s->days.count; i++) {
		const struct day_result *day = &s->days.items[i];

		if (many)
			fprintf(out, "%zu\t", i + 1);
		fprintf(out, "%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRIu64,
			day->totals.trips, day->counts.entries, day->totals.trip_seconds, day->counts.forced,
			day->totals.last_s, day->counts.checksum);
		if (many)
			fprintf(out, "\t%.4f", day->gap);
		if (f->contacts)
			fprintf(out, "\t%" PRId64 "\t%" PRId64, f->contacts[i].contacts, f->contacts[i].reached);
		fputc('\n', out);
	}
}

static void put_route_length(const struct population *people, const struct stage *stage, FILE *out)
{
	double length_m = 0;

	if (stage->route == NO_ROUTE) {
		putc_unlocked('\n', out);
		return;
	}
	for (struct route_walk walk = route_walk(stage->link, &people->routes.items[stage->route]);
	     route_step(&walk, people->net);)
		length_m += people->net->links.items[walk.link].length_m;
	row_fixed(out, length_m, 0, '\n');
}

void report_trips(const struct findings *f, FILE *out)
{
	const struct population *people = f->study->people;
	const int32_t *diary = last_diary(f->study);

	fputs("person\tleg\tdepart_s\tarrive_s\tmode\tfrom_link\tto_link\tlength_m\n", out);
	for (size_t i = 0; i < people->stages.count; i++) {
		const struct stage *stage = &people->stages.items[i];
		int32_t leaves_s = departure_s(f->study, diary, i);

		if (leaves_s == NEVER)
			continue;
		row_text(out, person_id(people, stage->person), '\t');
		row_integer(out, (int64_t)i - people->persons.items[stage->person].first_stage, '\t');
		row_integer(out, leaves_s, '\t');
		if (diary[i + 1] == NEVER)
			putc_unlocked('\t', out);
		else
			row_integer(out, diary[i + 1], '\t');
		row_text(out, map_key(&people->names, stage->mode), '\t');
		row_text(out, people->net->link_names[stage[0].link], '\t');
		row_text(out, people->net->link_names[stage[1].link], '\t');
		put_route_length(people, stage, out);
	}
}

void report_links(const struct findings *f, FILE *out)
{
	link_times_write(&f->study->times, out);
}

void report_positions(const struct findings *f, FILE *out)
{
	const struct population *people = f->study->people;
	int32_t end_s = (int32_t)f->study->plan.rules.end_s;

	fputs("time_s\tx\ty\tperson\tactivity\n", out);
	for (size_t day = 0; day < f->study->diaries.count; day++) {
		const int32_t *diary = f->study->diaries.items[day];
		struct timeline line = timeline_of(diary, people->stages.count, end_s);

		for (size_t i = 0; i < line.first[end_s + 1]; i++) {
			const struct stage *stage = &people->stages.items[line.items[i]];
			struct point place = stage_place(people->net, stage);

			if (line.items[i] == people->persons.items[stage->person].first_stage)
				continue;
			row_integer(out, (int64_t)day * DAY_S + diary[line.items[i]], '\t');
			row_fixed(out, place.x_m, 1, '\t');
			row_fixed(out, place.y_m, 1, '\t');
			row_text(out, person_id(people, stage->person), '\t');
			row_text(out, map_key(&people->names, stage->activity), '\n');
		}
		timeline_free(&line);
	}
}
