/* Tasks and results as messages, for the back ends that run tasks in other processes.  Contexts do not travel. */
#pragma once
#include "io/pack.h"
#include "task/executor.h"

/* What is unpacked points into the message. */
void wire_put_task(struct buffer *, const struct task *);
struct task wire_get_task(struct unpack *);
void wire_put_result(struct buffer *, const struct task_result *);
struct task_result wire_get_result(struct unpack *);

/* Any bytes, or none at all (NULL). */
void wire_put_bytes(struct buffer *, const char *bytes, size_t size);
struct task_output wire_get_bytes(struct unpack *);
