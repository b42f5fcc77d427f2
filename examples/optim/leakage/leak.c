/*
 * leak NETWORK READINGS ZONES DIAMETERS [LEAK... ROUGHNESS...]: how far a water network with these leaks is from
 * the readings: the root mean square errors of its heads (m) and of its flows (m3/h).
 *
 * NETWORK is an EPANET input file of junctions, reservoirs and open pipes, in m3/h with Hazen-Williams losses.
 * READINGS has a header and the columns: demand multiplier, "head" or "flow", junction or pipe, value.
 * ZONES, such as 2,8,14, gives the first junction of each zone, in the file's order; each junction of a zone loses
 * LEAK x sqrt(pressure head) m3/h.  DIAMETERS, such as 600,300, gives the least diameter (mm) of each class of
 * pipes, falling; a class shares one Hazen-Williams ROUGHNESS.
 */
#include "../evaluator.h"

enum { MOST_NODES = 500, MOST_PIPES = 1000, MOST_READINGS = 10000, NAME_SIZE = 32 };

static struct node {
	char name[NAME_SIZE];
	double elevation_m, demand_m3h, head_m;
	int zone; /* -1 for a reservoir */
} nodes[MOST_NODES];

static struct pipe {
	char name[NAME_SIZE];
	int from, to, size_class;
	double length_m, diameter_mm, resistance, flow_m3h;
} pipes[MOST_PIPES];

static struct reading {
	double multiplier, value;
	int is_flow, index;
} readings[MOST_READINGS];

static int node_count, pipe_count, reading_count, zone_count, class_count;

static int find_node(const char *name)
{
	for (int i = 0; i < node_count; i++)
		if (strcmp(nodes[i].name, name) == 0)
			return i;
	fail(name, "no such junction or reservoir");
}

static int find_pipe(const char *name)
{
	for (int i = 0; i < pipe_count; i++)
		if (strcmp(pipes[i].name, name) == 0)
			return i;
	fail(name, "no such pipe");
}

static void add_node(char **fields, int count, int zone)
{
	if (count < 2 || node_count == MOST_NODES)
		fail(fields[0], "wanted a name and a level, for at most 500 nodes");
	struct node *node = &nodes[node_count++];

	*node = (struct node){ .elevation_m = number(fields[1]), .head_m = number(fields[1]), .zone = zone };
	node->demand_m3h = zone == 0 && count > 2 ? number(fields[2]) : 0;
	snprintf(node->name, NAME_SIZE, "%s", fields[0]);
}

static void add_pipe(char **fields, int count)
{
	if (count < 5 || pipe_count == MOST_PIPES || (count > 7 && strcasecmp(fields[7], "open") != 0))
		fail(fields[0], "wanted an open pipe with two nodes, a length and a diameter, and at most 1000");
	struct pipe *pipe = &pipes[pipe_count++];

	*pipe = (struct pipe){ .from = find_node(fields[1]), .to = find_node(fields[2]) };
	pipe->length_m = number(fields[3]);
	pipe->diameter_mm = number(fields[4]);
	snprintf(pipe->name, NAME_SIZE, "%s", fields[0]);
}

static void read_network(const char *path)
{
	FILE *file = open_data(path);
	char *fields[MOST_VALUES], section[NAME_SIZE] = "";
	int in_m3h = 0, hazen_williams = 1;

	for (int count; (count = read_fields(file, ";", fields)) > 0;) {
		if (fields[0][0] == '[')
			snprintf(section, sizeof section, "%s", fields[0]);
		else if (strcasecmp(section, "[junctions]") == 0)
			add_node(fields, count, 0);
		else if (strcasecmp(section, "[reservoirs]") == 0)
			add_node(fields, count, -1);
		else if (strcasecmp(section, "[pipes]") == 0)
			add_pipe(fields, count);
		else if (strcasestr("[tanks] [pumps] [valves] [demands] [emitters]", section) && *section)
			fail(section, "not modelled here");
		else if (count > 1 && strcasecmp(fields[0], "units") == 0)
			in_m3h = strcasecmp(fields[1], "cmh") == 0;
		else if (count > 1 && strcasecmp(fields[0], "headloss") == 0)
			hazen_williams = strcasecmp(fields[1], "h-w") == 0;
	}
	if (!in_m3h || !hazen_williams)
		fail(path, "wanted the options Units CMH and Headloss H-W");
	fclose(file);
}

static void read_readings(const char *path)
{
	FILE *file = open_data(path);
	char *fields[MOST_VALUES];

	read_fields(file, "#", fields);
	for (int count; (count = read_fields(file, "#", fields)) > 0;) {
		int is_flow = count == 4 && strcasecmp(fields[1], "flow") == 0;

		if (count != 4 || reading_count == MOST_READINGS || (!is_flow && strcasecmp(fields[1], "head") != 0))
			fail(path,
			     "wanted a multiplier, head or flow, a name and a value on each of up to 10000 lines");
		readings[reading_count++] = (struct reading){ number(fields[0]), number(fields[3]), is_flow,
							      is_flow ? find_pipe(fields[2]) : find_node(fields[2]) };
	}
	fclose(file);
}

static void group(char *zones, char *diameters)
{
	for (char *first = strtok(zones, ","); first; first = strtok(NULL, ","), zone_count++)
		for (int i = find_node(first); i < node_count; i++)
			nodes[i].zone = nodes[i].zone < 0 ? -1 : zone_count;
	double above_mm = INFINITY;

	for (char *least = strtok(diameters, ","); least; least = strtok(NULL, ","), class_count++) {
		for (int p = 0; p < pipe_count; p++)
			if (pipes[p].diameter_mm < above_mm)
				pipes[p].size_class = class_count;
		above_mm = number(least);
	}
}

/* Each row balances the flows at a node, and ends with its right-hand side. */
static double balance[MOST_NODES][MOST_NODES + 1];

static void solve_heads(void)
{
	for (int i = 0; i < node_count; i++)
		for (int j = i + 1; j < node_count; j++) {
			double factor = balance[j][i] / balance[i][i];

			for (int k = i; k <= node_count && factor != 0; k++)
				balance[j][k] -= factor * balance[i][k];
		}
	for (int i = node_count - 1; i >= 0; i--) {
		for (int k = i + 1; k < node_count; k++)
			balance[i][node_count] -= balance[i][k] * nodes[k].head_m;
		nodes[i].head_m = balance[i][node_count] / balance[i][i];
	}
}

/* What leaves at each junction, as a straight line in its head; a reservoir's row just holds its level. */
static void linearise_nodes(double multiplier, const double *leak)
{
	for (int i = 0; i < node_count; i++) {
		const struct node *node = &nodes[i];
		double pressure_m = node->head_m - node->elevation_m;
		double lost = node->zone >= 0 && pressure_m > 0 ? leak[node->zone] * sqrt(pressure_m) : 0;

		memset(balance[i], 0, node_count * sizeof(double));
		balance[i][i] = node->zone < 0 ? 1 : lost / (2 * fmax(pressure_m, 1e-3));
		balance[i][node_count] = balance[i][i] * node->head_m - lost - multiplier * node->demand_m3h;
	}
}

static void add_outflow(int node, int other, double conductance, double offset)
{
	if (nodes[node].zone < 0)
		return;
	balance[node][node] += conductance;
	balance[node][other] -= conductance;
	balance[node][node_count] -= offset;
}

/* One Newton step on heads and flows (Todini and Pilati 1988).  Returns the greatest change of a flow. */
static double improve(double multiplier, const double *leak)
{
	static double conductance[MOST_PIPES], offset[MOST_PIPES];
	double change = 0;

	linearise_nodes(multiplier, leak);
	for (int p = 0; p < pipe_count; p++) {
		const struct pipe *pipe = &pipes[p];
		double loss_per_flow = pipe->resistance * pow(fmax(fabs(pipe->flow_m3h), 1e-3), 0.852);

		conductance[p] = 1 / (1.852 * loss_per_flow);
		offset[p] = pipe->flow_m3h * (1 - 1 / 1.852);
		add_outflow(pipe->from, pipe->to, conductance[p], offset[p]);
		add_outflow(pipe->to, pipe->from, conductance[p], -offset[p]);
	}
	solve_heads();
	for (int p = 0; p < pipe_count; p++) {
		double flow = offset[p] + conductance[p] * (nodes[pipes[p].from].head_m - nodes[pipes[p].to].head_m);

		change = isfinite(flow) ? fmax(change, fabs(flow - pipes[p].flow_m3h)) : INFINITY;
		pipes[p].flow_m3h = flow;
	}
	return change;
}

static void simulate(double multiplier, const double *leak)
{
	for (int i = 0; i < node_count; i++)
		nodes[i].head_m = nodes[i].elevation_m;
	for (int p = 0; p < pipe_count; p++)
		pipes[p].flow_m3h = 1e-3 * pipes[p].diameter_mm * pipes[p].diameter_mm;
	for (int step = 0; improve(multiplier, leak) > 1e-4; step++)
		if (step == 100)
			fail("leak", "the flows do not settle: is every junction joined to a reservoir?");
}

static int evaluate(const double *x, int n, double *f)
{
	double squares[2] = { 0 }, counts[2] = { 0 };

	if (n != zone_count + class_count)
		fail("leak", "wanted a leak for each zone, then a roughness for each class of pipes");
	for (struct pipe *pipe = pipes; pipe < pipes + pipe_count; pipe++)
		pipe->resistance = 10.6668 * pipe->length_m / pow(3600 * x[zone_count + pipe->size_class], 1.852) /
				   pow(pipe->diameter_mm / 1000, 4.871);
	for (const struct reading *r = readings; r < readings + reading_count; r++) {
		if (r == readings || r->multiplier != r[-1].multiplier)
			simulate(r->multiplier, x);
		double miss = (r->is_flow ? pipes[r->index].flow_m3h : nodes[r->index].head_m) - r->value;

		squares[r->is_flow] += miss * miss;
		counts[r->is_flow]++;
	}
	f[0] = sqrt(squares[0] / counts[0]);
	f[1] = sqrt(squares[1] / counts[1]);
	return 2;
}

int main(int argc, char **argv)
{
	if (argc < 5)
		fail("usage", "leak NETWORK READINGS ZONES DIAMETERS [LEAK... ROUGHNESS...]");
	read_network(argv[1]);
	read_readings(argv[2]);
	group(argv[3], argv[4]);
	return serve(evaluate, argv + 5, argc - 5);
}
