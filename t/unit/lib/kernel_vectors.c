#define KERNEL_FLOAT
#define KERNEL_VECTORS
#include "kernel_checks.h"

int main(void)
{
	return check_kernel();
}
