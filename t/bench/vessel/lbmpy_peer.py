"""lbmpy_peer.py MASK: lbmpy in the tube that stented.c wrote, with the same lattice speed and first guess.

Prints million fluid updates a second, and the steps and seconds until the speed next to the wall stays within 1%.
"""
import re
import sys
import time

import numpy as np
import pystencils as ps
from lbmpy import LBMConfig, LBStencil, Method, Stencil
from lbmpy.boundaries import UBB, FixedDensity, NoSlip
from lbmpy.lbstep import LatticeBoltzmannStep

PEAK, REYNOLDS, BATCH, STEPS = 0.2, 98.5, 100, 3000

header, data = open(sys.argv[1], "rb").read().split(b"\n\n", 1)
sizes = [int(n) for n in re.search(rb"sizes: (.*)", header)[1].split()]
fluid = np.frombuffer(data, np.uint8).reshape(sizes[::-1]).T == 1
fluid = fluid[tuple(slice(i.min(), i.max() + 1) for i in fluid.nonzero())]
length, across, _ = fluid.shape
viscosity = PEAK / 2 * across / REYNOLDS


def parabola(y, z):
    return PEAK * np.maximum(0, 1 - ((2 * y / across - 1) ** 2 + (2 * z / across - 1) ** 2))


def inflow(links, **_):
    links["vel_0"] = parabola(links.link_positions(1), links.link_positions(2))
    links["vel_1"] = links["vel_2"] = 0


config = ps.CreateKernelConfig(target=ps.Target.auto_cpu(), default_dtype="float32")
config.cpu.vectorize.enable = True
config.cpu.vectorize.assume_inner_stride_one = True
method = LBMConfig(stencil=LBStencil(Stencil.D3Q19), method=Method.TRT, relaxation_rate=1 / (3 * viscosity + 0.5))
run = LatticeBoltzmannStep(domain_size=fluid.shape, lbm_config=method, config=config)
solid = ~np.pad(np.pad(fluid, ((1, 1), (0, 0), (0, 0)), "edge"), ((0, 0), (1, 1), (1, 1)))
run.boundary_handling.set_boundary(UBB(inflow, dim=3, data_type="float32"), ps.make_slice[0, :, :])
run.boundary_handling.set_boundary(FixedDensity(1), ps.make_slice[-1, :, :])
run.boundary_handling.set_boundary(NoSlip(), mask_callback=lambda *_: solid)

for block in run.data_handling.iterate(ghost_layers=False):
    x, y, z = block.midpoint_arrays
    block[run.velocity_data_name][..., 0] = parabola(y, z) * fluid
    block[run.density_data_name][...] = 1 + 48 * viscosity * PEAK / across**2 * (length - x)
run.set_pdf_fields_from_macroscopic_values()
run.run(2)

at_wall = fluid & (solid[1:-1, 2:, 1:-1] | solid[1:-1, :-2, 1:-1] | solid[1:-1, 1:-1, 2:] | solid[1:-1, 1:-1, :-2])
speeds, best = [], float("inf")
for _ in range(STEPS // BATCH):
    start = time.process_time()
    run.run(BATCH)
    best = min(best, time.process_time() - start)
    speeds.append(np.linalg.norm(np.asarray(run.velocity[:, :, :, :])[at_wall], axis=-1))
errors = [np.linalg.norm(s - speeds[-1]) / np.linalg.norm(speeds[-1]) for s in speeds]
batches = max(i for i, error in enumerate(errors) if not error < 0.01) + 2
print(round(fluid.sum() * BATCH / best / 1e6), batches * BATCH, round(batches * best, 3))
