/* --results: the files stdout, stderr and seq of each task, in folders NAME/VALUE/NAME/VALUE... */
#pragma once
#include "task/executor.h"
#include "task/template.h"

int results_write(const char *folder, const struct template_options *names, const struct template_values *,
		  const struct task_result *, struct error *e);
