#include "codegen/compile.h"
#include "base/child.h"
#include "base/cli.h"
#include "base/map.h"
#include "model/embedded.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __x86_64__
#define LAST_ISA ISA_V4
#else
#define LAST_ISA ISA_V1
#endif

static const char *const isa_flags[] = { "", "-march=x86-64-v3", "-march=x86-64-v4 -mprefer-vector-width=512" };

/* A folder beside the module, and the objects made there so far. */
struct workshop {
	char *folder;
	const struct target *target;
	ARRAY(char *) owned;
	text_list objects;
};

static const char *compiler(bool gpu)
{
	const char *chosen = getenv(gpu ? "NVCC" : "CC");

	return chosen && chosen[strspn(chosen, " \t")] ? chosen : gpu ? "nvcc" : "cc";
}

static char *own(struct workshop *w, char *text)
{
	PUSH(&w->owned, text);
	return text;
}

static char *in_folder(struct workshop *w, const char *name)
{
	return own(w, alloc_printf("%s/%s", w->folder, name));
}

static void add_words(struct workshop *w, text_list *command, const char *words)
{
	char *rest = own(w, alloc_text(words));

	for (char *word; (word = strsep(&rest, " \t"));)
		if (*word)
			PUSH(command, word);
}

/* The compiler, the flags, the inputs, and "-o output".  No shell sees any of them. */
static int run(struct workshop *w, bool gpu, const char *flags, const text_list *inputs, const char *output,
	       struct error *e)
{
	text_list command = { 0 };
	struct buffer messages = { 0 };

	add_words(w, &command, compiler(gpu));
	for (size_t i = 0; i < inputs->count; i++)
		PUSH(&command, inputs->items[i]);
	add_words(w, &command, flags);
	PUSH(&command, "-o");
	PUSH(&command, output);
	PUSH(&command, NULL);
	buffer_clear(&messages);

	int status = child_run(command.items, &messages, e);

	if (status < 0)
		error_prefix(e, "this model needs %s, or a module made elsewhere with cellgen -o MODEL.so",
			     gpu ? "nvcc (NVCC)" : "a C compiler (CC)");
	else if (status > 0)
		error_set(e, "%s failed:\n%s", command.items[0], messages.data);
	buffer_free(&messages);
	free(command.items);
	return status ? -1 : 0;
}

static int write_file(const char *path, const char *text, struct error *e)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return error_system(e, "%s", path);

	bool written = fputs(text, file) >= 0;

	return fclose(file) || !written ? error_system(e, "%s", path) : 0;
}

static int compile_object(struct workshop *w, bool gpu, const char *flags, const char *name, struct error *e)
{
	const char *source = in_folder(w, gpu ? "model.cu" : "model.c"),
		   *object = in_folder(w, own(w, alloc_printf("%s.o", name)));
	const char *all_flags = own(w, alloc_printf("%s -c -DCELL_EXPORT=cell_kernel_%s %s", flags, name,
						    w->target->mixed ? "-DKERNEL_FLOAT" : ""));

	PUSH(&w->objects, object);
	return run(w, gpu, all_flags, &(text_list){ &source, 1, 1 }, object, e);
}

static int compile_for_gpu(struct workshop *w, const char *header, struct error *e)
{
	mkdir(in_folder(w, "par"), 0700);
	if (write_file(in_folder(w, "par/launch.cuh"), embedded_file("par/launch.cuh"), e) < 0 ||
	    write_file(in_folder(w, "model.cu"), header, e) < 0)
		return -1;
	return compile_object(w, true, CELL_NVCC_FLAGS " -Xcompiler -fPIC", "gpu", e);
}

static int build(struct workshop *w, const char *header, const char *path, struct error *e)
{
	const struct target *target = w->target;
	const char *module = in_folder(w, "model.so");

	if (write_file(in_folder(w, "model.c"), header, e) < 0)
		return -1;
	for (enum isa isa = ISA_V1; isa <= LAST_ISA; isa++) {
		const char *flags = own(w, alloc_printf(CELL_CC_FLAGS " -fPIC %s %s", isa_flags[isa],
							w->objects.count ? "" : "-DCELL_MODEL=cell_model"));

		if ((target->every_isa || isa == isa_chosen()) && compile_object(w, false, flags, isa_name(isa), e) < 0)
			return -1;
	}
	if ((target->gpu && compile_for_gpu(w, header, e) < 0) ||
	    run(w, target->gpu, "-shared -lm", &w->objects, module, e) < 0)
		return -1;
	return rename(module, path) ? error_system(e, "%s", path) : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

int compile_module(const struct buffer *header, const struct target *target, const char *path, struct error *e)
{
	struct workshop w = { .folder = alloc_printf("%s%s.XXXXXX", *path == '/' ? "" : "./", path), .target = target };
	int status = -1;

	if (mkdtemp(w.folder)) {
		status = build(&w, header->data, path, e);
		nftw(w.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	} else {
		error_system(e, "%s", path);
	}
	for (size_t i = 0; i < w.owned.count; i++)
		free(w.owned.items[i]);
	free(w.owned.items);
	free(w.objects.items);
	free(w.folder);
	return status;
}

static uint64_t compiler_hash(uint64_t hash, bool gpu)
{
	const char *command = compiler(gpu) + strspn(compiler(gpu), " \t");
	char *program = alloc_printf("%.*s", (int)strcspn(command, " \t"), command);
	struct buffer path = { 0 };
	struct stat file = { 0 };

	if (child_find(program, &path))
		stat(path.data, &file);
	buffer_free(&path);
	free(program);
	hash = hash_bytes(hash, command, strlen(command));
	return hash_bytes(hash, (int64_t[]){ file.st_size, file.st_mtime }, 2 * sizeof(int64_t));
}

uint64_t target_hash(uint64_t seed, const struct target *target)
{
	const int settings[] = { target->mixed, target->gpu, target->every_isa ? -1 : (int)isa_chosen() };
	uint64_t hash = compiler_hash(hash_bytes(seed, settings, sizeof settings), false);

	return target->gpu ? compiler_hash(hash, true) : hash;
}
