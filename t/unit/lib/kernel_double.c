#include "kernel_checks.h"

int main(void)
{
	return check_kernel();
}
