/* What a container or a batch job lets this process use. */
#pragma once

/* The least value of a cgroup file, over our group and its ancestors; INFINITY if none is set.  "A B" counts as A/B. */
double quota_of(const char *file_name);
