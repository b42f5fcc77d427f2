/* What the user asks of monodomain. */
#pragma once
#include "base/cli.h"
#include "cell/cell.h"

enum map_kind { MAP_ACTIVATION, MAP_APD, MAP_VELOCITY, MAP_KINDS };

struct settings {
	struct cell_choice cell;
	text_list sets, scales;
	const char *state;

	const char *size, *mask, *ventricle, *fibres, *diffusion, *conductivity;
	text_list labels;
	double dx_mm, chi_per_mm, cm_uf_per_mm2;

	double dt_ms, duration_ms;
	text_list stimuli;

	text_list probes, electrodes;
	double threshold_mv, repolarised_mv, sample_ms, frames_ms, bath_s_per_m;
	const char *table, *frames, *traces, *ecg, *maps[MAP_KINDS], *save_state, *checkpoint;

	int64_t threads;
};

static inline int64_t settings_steps(const struct settings *s, double ms)
{
	return llround(fmin(ms / s->dt_ms, 1e18));
}

static inline bool settings_want_maps(const struct settings *s)
{
	return s->maps[MAP_ACTIVATION] || s->maps[MAP_APD] || s->maps[MAP_VELOCITY];
}
