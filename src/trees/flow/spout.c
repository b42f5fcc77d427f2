#include "flow/spout.h"
#include "base/alloc.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/uio.h>

enum { PIPE_BYTES = 1 << 20, HUGE_PAGE_BYTES = 2 << 20, SMALL_OUTPUT_BYTES = 1 << 20, FAULTS_OF_A_HUGE_PAGE_MAX = 2 };

struct spout spout_open(FILE *file)
{
	return (struct spout){ file, .lends = fcntl(fileno(file), F_SETPIPE_SZ, PIPE_BYTES) > 0,
			       .used = HUGE_PAGE_BYTES };
}

/* The pipe keeps the old memory for as long as it needs it. */
static bool let_go_of_page(struct spout *spout)
{
	return !madvise(spout->page, HUGE_PAGE_BYTES, MADV_DONTNEED);
}

static long page_faults(void)
{
	struct rusage usage;

	return getrusage(RUSAGE_THREAD, &usage) ? 0 : usage.ru_minflt;
}

/* Where the kernel gives only small pages, write() is faster. */
static bool take_fresh_page(struct spout *spout)
{
	if (!spout->page)
		spout->page = alloc_aligned(1, HUGE_PAGE_BYTES);
	if (!let_go_of_page(spout))
		return false;
	long before = page_faults();

	for (size_t at = 0; at < HUGE_PAGE_BYTES; at += HUGE_PAGE_BYTES / 8)
		((volatile char *)spout->page)[at] = 0;
	spout->used = 0;
	return page_faults() - before <= FAULTS_OF_A_HUGE_PAGE_MAX;
}

/* Returns how many of the bytes the pipe took. */
static size_t lend(struct spout *spout, const char *bytes, size_t size)
{
	spout->lends = !fflush(spout->file) && (spout->used < HUGE_PAGE_BYTES || take_fresh_page(spout));
	if (!spout->lends)
		return 0;
	struct iovec part = { spout->page + spout->used, MIN(size, HUGE_PAGE_BYTES - spout->used) };

	memcpy(part.iov_base, bytes, part.iov_len);
	spout->used += part.iov_len;
	size_t offered = part.iov_len;

	for (ssize_t taken; part.iov_len && (taken = vmsplice(fileno(spout->file), &part, 1, 0)) > 0;)
		part = (struct iovec){ (char *)part.iov_base + taken, part.iov_len - taken };
	spout->lends = !part.iov_len;
	return offered - part.iov_len;
}

void spout_write(struct spout *spout, const char *bytes, size_t size)
{
	spout->written += size;
	while (size && spout->lends && spout->written > SMALL_OUTPUT_BYTES) {
		size_t taken = lend(spout, bytes, size);

		bytes += taken;
		size -= taken;
	}
	if (size)
		fwrite(bytes, 1, size, spout->file);
}

void spout_close(struct spout *spout)
{
	if (spout->page && let_go_of_page(spout))
		free(spout->page);
}
