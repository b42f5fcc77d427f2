/* A batch system's warning, taken as a request to save and stop. */
#pragma once

/* From now on TERM, USR1 and INT are noted instead of ending the tool. */
void stop_catch(void);

/* The signal noted, or 0.  Ranks agree on it with ranks_any(stop_requested()). */
int stop_requested(void);
