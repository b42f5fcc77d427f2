# shellcheck shell=bash
# With DATA set to the folder that "make validate" reads, the published meshes and a Mexie history are used.
if [ -d "${DATA:-}/muscle" ]; then
	ln -s "$DATA/muscle/fusiform-hex.inp" hex.inp
	ln -s "$DATA/muscle/fusiform-quad.msh" quad.mesh
	ln -s "$DATA/muscle/mexie-066.tsv" history.tsv
else
	"$TOP/examples/muscle/mesh.sh" spindle hex 40 7 >hex.inp
	"$TOP/examples/muscle/mesh.sh" spindle quad 125 10 >quad.mesh
	awk 'BEGIN { print "t activation stretch"; for (i = 1; i <= 1000; i++) print i / 1000, 1, 1 + 0.04 * sin(i / 40) }' >history.tsv
fi
awk 'BEGIN { print "f1 g1"; for (i = 0; i < 1000; i++) print 30 + i % 31, 7 + i % 7 }' >models.tsv
awk 'BEGIN { print "f1"; for (i = 0; i < 1000000; i++) print 30 + i % 31 }' >million.tsv
huxley='huxley-gpu --quiet --device cpu -j1'
$huxley --models models.tsv --protocol release --duration 0.5 | cut -f 1-4 >histories.tsv

# huxley-peer is the kernel of oandric/Huxley-Muscle-Model, set to step one model 10000 times.
row 'huxley-gpu, 1000 models, last rows' steps/s "$(rate 1e6 "$huxley --models models.tsv --last history.tsv")" \
	Huxley-Muscle-Model "$(rate 1e4 huxley-peer)"
row 'huxley-gpu, 1000 models, every row printed' steps/s "$(rate 1e6 "$huxley --models models.tsv history.tsv")"
row 'huxley-gpu, 1000 histories, read and printed' steps/s "$(rate 5e5 "$huxley histories.tsv")"
row 'huxley-gpu, the same row by row' steps/s "$(rate 5e5 "$huxley --stepwise histories.tsv")"
row 'huxley-gpu, a million models of 10 steps' s \
	"$(seconds "$huxley --models million.tsv --last --protocol twitch --duration 0.01")"

command -v musclefe >/dev/null || return 0
tissues='-j1 --material muscle:E=10 --material tendon:E=1000,phi=0 --fix origin'
row 'musclefe, 4000 models in quads, 500 steps' s "$(seconds "musclefe quad.mesh $tissues --fix insertion")"
row 'musclefe, 12000 models in hexahedra, 100 steps' s "$(seconds "musclefe hex.inp $tissues --fix insertion --duration 0.1")"

# The same passive pull in ten increments, by both programs.
printf 't move\n0 0\n0.01 5\n' >pull.tsv
pull="musclefe hex.inp $tissues --move insertion:x=pull.tsv --activation 0 --full-integration"
awk '/^\*/ { skip = /CPS4|ELSET=(origin|insertion)|Heading/ } !skip' hex.inp >pull.inp
for tissue in muscle:3 tendon:1000; do
	awk -v name="${tissue%:*}" -v young="${tissue#*:}" 'BEGIN {
		printf "*MATERIAL, NAME=%s\n*HYPERELASTIC, NEO HOOKE\n%.9g, %.9g\n", name, young / 5.8, 0.6 / young
		printf "*SOLID SECTION, ELSET=%s, MATERIAL=%s\n", name, name }'
done >>pull.inp
printf '%s\n' '*STEP, NLGEOM' '*STATIC, DIRECT' '0.1, 1' '*BOUNDARY' 'origin, 1, 3' 'insertion, 2, 3' 'insertion, 1, 1, 5' \
	'*NODE PRINT, NSET=insertion, TOTALS=ONLY' RF '*END STEP' >>pull.inp
peer_s='' peer_iteration_s=''
if command -v ccx >/dev/null; then
	peer_s=$(seconds 'OMP_NUM_THREADS=1 ccx pull >pull.log')
	peer_iteration_s=$(awk -v took="$peer_s" '/^ iteration/ { count++ } END { print took / count }' pull.log)
fi
iterations=$($pull --full-newton | awk '{ count += $7 } END { print count }')
row 'musclefe, a full Newton iteration on hexahedra' s \
	"$(awk "BEGIN { print $(seconds "$pull --full-newton") / $iterations }")" CalculiX "$peer_iteration_s"
row 'musclefe, a passive pull in ten steps' s "$(seconds "$pull")" CalculiX "$peer_s"
