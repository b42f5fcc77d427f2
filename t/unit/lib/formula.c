#include "math/formula.h"
#include "tap.h"
#include <string.h>

static const char *const names[] = { "a", "b", NULL };

static double value(const char *text)
{
	struct error e;
	struct formula *formula = formula_parse(text, names, &e);
	double result = formula ? formula_evaluate(formula, (double[]){ 3, 4 }) : NAN;

	formula_free(formula);
	return result;
}

static bool refused(const char *text, const char *cause)
{
	struct error e;

	return !formula_parse(text, names, &e) && strstr(e.text, cause);
}

int main(void)
{
	char deep[2001] = "";

	CHECK(value("2^3^2") == 512);
	CHECK(value("-a**2") == -9);
	CHECK(value("2^-1") == 0.5);
	CHECK(value("a - b - 1") == -2);
	CHECK(value("-7 % a") == 2);
	CHECK(value("rem(-7, a)") == -1);
	CHECK(value("sqrt(a*a + b*b)") == 5);
	CHECK(value("(a < b) + (a >= b) + (a != b)") == 2);
	CHECK(value("a == 3 or a == 4 and b == 3") == 1);
	CHECK(value("not a > b") == 1);
	CHECK(value("if(a > b, 1, max(a, b, 2)) + min(a, b) + ceil(a / 2)") == 9);
	CHECK(value("piecewise(a == 1, 10, a == 3, 30, 0)") == 30);
	CHECK_NEAR(value("log(e) + log(8, 2) + log10(1e3) + cos(pi) + cosh(a)^2 - sinh(a)^2"), 7, 1e-12);
	CHECK(refused("a + c", "unknown name \"c\""));
	CHECK(refused("foo(a)", "unknown function"));
	CHECK(refused("sqrt(a, b)", "2 arguments"));
	CHECK(refused("a b", "expected an operator"));
	CHECK(refused("(a + ", "at the end"));
	CHECK(refused(memset(deep, '(', sizeof deep - 1), "nested"));
	return tap_finish();
}
