/*
 * Choosing the instruction set at run time.  Make compiles each *_isa.c once per set:
 *
 *	header:    ISA_DECLARE(struct scan_kernels, scan_kernels);
 *	scan_isa.c: const struct scan_kernels ISA_NAME(scan_kernels) = { ... };
 *	caller:    const struct scan_kernels *kernels = ISA_PICK(scan_kernels);
 */
#pragma once

/* Plain x86-64 or any other architecture; AVX2 with FMA; AVX-512. */
enum isa { ISA_V1, ISA_V3, ISA_V4 };

/* The best that this CPU has, or SCALEUTILS_ISA; the tool stops if that names one that it has not. */
enum isa isa_chosen(void);
const char *isa_name(enum isa);

#define ISA_JOIN_(name, isa) name##_##isa
#define ISA_JOIN(name, isa) ISA_JOIN_(name, isa)
#define ISA_NAME(name) ISA_JOIN(name, ISA)
#define ISA_DECLARE(type, name) extern const type name##_v1, name##_v3, name##_v4

#ifdef __x86_64__
#define ISA_PICK(name) (isa_chosen() == ISA_V4 ? &name##_v4 : isa_chosen() == ISA_V3 ? &name##_v3 : &name##_v1)
#else
#define ISA_PICK(name) (&name##_v1)
#endif
