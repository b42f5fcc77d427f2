"""tissue_peers.py PEER MODEL: the million node-steps/s of another tissue simulator, on one thread.

MODEL is bueno or tp06 for finitewave, and a .mmt file for myokit-opencl and myokit-cable.
"""

import os
import sys
import time
from typing import Callable

os.environ.update(NUMBA_NUM_THREADS="1", POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1")
DT_MS = 0.01


def finitewave(model: str) -> tuple[int, Callable[[int], object]]:
    import finitewave as fw

    simulation = fw.BuenoOrovio() if model == "bueno" else fw.TenTusscherPanfilov2006()
    simulation.dt, simulation.dr, simulation.prog_bar = DT_MS, 0.2, False
    simulation.cardiac_tissue = fw.CardiacTissue([103, 38, 18])  # its outer layer is not tissue
    simulation.t_max = 0
    simulation.run()

    def run(steps: int) -> None:
        simulation.t_max += steps * DT_MS
        simulation.run(initialize=False)

    return 101 * 36 * 16, run


def myokit(path: str, opencl: bool) -> tuple[int, Callable[[int], object]]:
    import myokit as mk

    model = mk.load_model(path)
    v = model.label("membrane_potential")
    if not v.is_state():  # Bueno-Orovio's is a function of u
        v.set_label(None)
        v = next(v.refs_to(state_refs=True))
        v.set_label("membrane_potential")
    if model.binding("diffusion_current") is None:
        current = v.parent().add_variable("from_neighbours")
        current.set_rhs(0)
        current.set_binding("diffusion_current")
        v.set_rhs(mk.Minus(v.rhs(), mk.Name(current)))
    if opencl:
        simulation = mk.SimulationOpenCL(model, ncells=(256, 224), precision=mk.SINGLE_PRECISION)
        simulation.set_conductance(1, 1)
    else:
        simulation = mk.Simulation1d(model, ncells=4096, rl=True)
    simulation.set_step_size(DT_MS)
    return 256 * 224 if opencl else 4096, lambda steps: simulation.run(steps * DT_MS, log=mk.LOG_NONE)


def seconds(run: Callable[[int], object], steps: int) -> float:
    start = time.perf_counter()
    run(steps)
    return time.perf_counter() - start


def main(peer: str, model: str) -> None:
    nodes, run = finitewave(model) if peer == "finitewave" else myokit(model, peer == "myokit-opencl")
    run(2)  # compiles
    overhead, steps = seconds(run, 2), 16
    while (took := seconds(run, steps) - overhead) < 0.6:
        steps *= 2
    print(nodes * (steps - 2) / took / 1e6)


if __name__ == "__main__":
    main(*sys.argv[1:])
