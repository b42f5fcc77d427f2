#include "task/ticket.h"
#include "base/alloc.h"
#include <stdlib.h>
#include <string.h>

static const char *keep(char **room, const char *bytes, size_t size)
{
	char *copy = *room;

	if (!bytes)
		return NULL;
	memcpy(copy, bytes, size);
	copy[size] = '\0';
	*room += size + 1;
	return copy;
}

struct ticket *ticket_new(const struct task *task)
{
	size_t command_size = task->command ? strlen(task->command) : 0;
	size_t directory_size = task->directory ? strlen(task->directory) : 0;
	size_t input_size = task->input_lasts ? 0 : task->input_size;
	struct ticket *ticket = alloc_resize(NULL, sizeof *ticket + command_size + directory_size + input_size + 3, 1);
	char *room = ticket->texts;

	*ticket = (struct ticket){ .task = *task };
	ticket->task.command = keep(&room, task->command, command_size);
	ticket->task.directory = keep(&room, task->directory, directory_size);
	if (!task->input_lasts)
		ticket->task.input = keep(&room, task->input, input_size);
	return ticket;
}

void ticket_free(struct ticket *ticket)
{
	if (!ticket)
		return;
	capture_free(&ticket->out);
	capture_free(&ticket->err);
	free(ticket);
}

void tickets_add(struct tickets *tickets, struct ticket *ticket)
{
	ticket->next = NULL;
	*(tickets->count++ ? &tickets->last->next : &tickets->first) = ticket;
	tickets->last = ticket;
}

struct ticket *tickets_take(struct tickets *tickets)
{
	struct ticket *ticket = tickets->first;

	if (ticket) {
		tickets->first = ticket->next;
		tickets->count--;
	}
	return ticket;
}

void tickets_put_back(struct tickets *tickets, struct tickets *these)
{
	while (tickets->count)
		tickets_add(these, tickets_take(tickets));
	*tickets = *these;
	*these = (struct tickets){ 0 };
}

void tickets_free(struct tickets *tickets)
{
	while (tickets->count)
		ticket_free(tickets_take(tickets));
}
