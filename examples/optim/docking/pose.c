/*
 * pose WHAT POCKET LIGAND [TX TY TZ WX WY WZ]: turn a rigid ligand about the centre of its heavy atoms by the
 * rotation vector W (radians), and move it by T (angstroms).  Both files are XYZ.  WHAT is
 *
 *	complex   print the pocket and the posed ligand as XYZ
 *	ligand    print the posed ligand alone
 *	clash     print by how much their overlap exceeds 0.5 square angstroms: a --filter for gaopt
 *	rmsd      print the root mean square distance of its heavy atoms from those of POCKET, a reference pose
 */
#include "../evaluator.h"

enum { MOST_ATOMS = 5000 };
#define TOLERATED_OVERLAP 0.5

struct molecule {
	int count;
	struct atom {
		char element[4];
		int heavy;
		double at[3];
	} atoms[MOST_ATOMS];
};

static struct molecule pocket, ligand, posed;

static void read_xyz(const char *path, struct molecule *m)
{
	FILE *file = open_data(path);
	char *fields[MOST_VALUES];

	m->count = read_fields(file, "", fields) == 1 ? (int)number(fields[0]) : 0;
	if (m->count < 1 || m->count > MOST_ATOMS)
		fail(path, "wanted the number of atoms, up to 5000, on the first line");
	for (int c = 0; c != '\n' && c != EOF;) /* the title */
		c = getc(file);
	for (struct atom *atom = m->atoms; atom < m->atoms + m->count; atom++) {
		if (read_fields(file, "", fields) < 4)
			fail(path, "wanted an element and three coordinates for each atom");
		snprintf(atom->element, sizeof atom->element, "%s", fields[0]);
		atom->heavy = strcasecmp(fields[0], "H") != 0;
		for (int d = 0; d < 3; d++)
			atom->at[d] = number(fields[d + 1]);
	}
	fclose(file);
}

static void heavy_centre(const struct molecule *m, double centre[3])
{
	for (int d = 0; d < 3; d++) {
		double sum = 0, count = 0;

		for (int i = 0; i < m->count; i++) {
			sum += m->atoms[i].heavy * m->atoms[i].at[d];
			count += m->atoms[i].heavy;
		}
		centre[d] = sum / count;
	}
}

/* Rodrigues' formula. */
static void place(const double *x, int n)
{
	if (n != 6)
		fail("pose", "wanted six values");
	const double *w = x + 3, angle = fmax(1e-30, sqrt(w[0] * w[0] + w[1] * w[1] + w[2] * w[2]));
	double centre[3], v[3], cosine = cos(angle), across = sin(angle) / angle;

	heavy_centre(&ligand, centre);
	posed.count = ligand.count;
	for (int i = 0; i < ligand.count; i++) {
		for (int d = 0; d < 3; d++)
			v[d] = ligand.atoms[i].at[d] - centre[d];
		double along = (w[0] * v[0] + w[1] * v[1] + w[2] * v[2]) * (1 - cosine) / (angle * angle);

		posed.atoms[i] = ligand.atoms[i];
		for (int d = 0; d < 3; d++) {
			double cross = w[(d + 1) % 3] * v[(d + 2) % 3] - w[(d + 2) % 3] * v[(d + 1) % 3];

			posed.atoms[i].at[d] = centre[d] + x[d] + cosine * v[d] + across * cross + along * w[d];
		}
	}
}

static double squared_gap(const struct atom *a, const struct atom *b)
{
	double sum = 0;

	for (int d = 0; d < 3; d++)
		sum += (a->at[d] - b->at[d]) * (a->at[d] - b->at[d]);
	return sum;
}

static int clash(const double *x, int n, double *excess)
{
	static const double radius[] = { 0.7, 1.25 }; /* of hydrogen, and of any other atom */

	place(x, n);
	*excess = -TOLERATED_OVERLAP;
	for (const struct atom *a = posed.atoms; a < posed.atoms + posed.count; a++)
		for (const struct atom *b = pocket.atoms; b < pocket.atoms + pocket.count; b++) {
			double contact = radius[a->heavy] + radius[b->heavy], squared = squared_gap(a, b);

			if (squared < contact * contact)
				*excess += pow(contact - sqrt(squared), 2);
		}
	return 1;
}

static int rmsd(const double *x, int n, double *result)
{
	double sum = 0, count = 0;

	place(x, n);
	if (pocket.count != posed.count)
		fail("pose", "the reference must have the ligand's atoms");
	for (int i = 0; i < posed.count; i++) {
		sum += posed.atoms[i].heavy * squared_gap(&posed.atoms[i], &pocket.atoms[i]);
		count += posed.atoms[i].heavy;
	}
	*result = sqrt(sum / count);
	return 1;
}

static void print_atoms(const struct molecule *m)
{
	for (const struct atom *atom = m->atoms; atom < m->atoms + m->count; atom++)
		printf("%-2s %11.4f %11.4f %11.4f\n", atom->element, atom->at[0], atom->at[1], atom->at[2]);
}

static int print_complex(const double *x, int n, double *unused)
{
	(void)unused;
	place(x, n);
	printf("%d\n\n", pocket.count + posed.count);
	print_atoms(&pocket);
	print_atoms(&posed);
	return 0;
}

int main(int argc, char **argv)
{
	const char *what = argc < 4 ? "" : argv[1];
	int alone = strcmp(what, "ligand") == 0;
	model *task = strcmp(what, "clash") == 0 ? clash : strcmp(what, "rmsd") == 0 ? rmsd : print_complex;

	if (task == print_complex && !alone && strcmp(what, "complex") != 0)
		fail("usage", "pose complex|ligand|clash|rmsd POCKET LIGAND [TX TY TZ WX WY WZ]");
	if (!alone)
		read_xyz(argv[2], &pocket);
	read_xyz(argv[3], &ligand);
	return serve(task, argv + 4, argc - 4);
}
