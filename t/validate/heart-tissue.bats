#!/usr/bin/env bats
# monodomain against an independent finite-difference program, and Myokit.
load ../common

@test "every mirror row of the Niederer benchmark holds to 0.05 ms" {
	grep ^mirror "$DATA/cardiac/niederer_fd.tsv" >rows
	[ "$(wc -l <rows)" = 8 ]
	while read -r _ dx dt _ times; do
		echo "dx $dx, dt $dt"
		tr '\t' '\n' <<<"$times" >wanted
		monodomain --config "$TOP/examples/heart/niederer.conf" --dx "$dx" --dt "$dt" \
			--duration "$(awk 'NR == 8 { print $1 + 0.5 }' wanted)" | column activation >got
		paste got wanted | while read -r got right; do near "$got" "$right" 0.05; done
	done <rows
}

@test "every cable holds to 0.05 ms, and Grandi's to 1.5%" {
	tail -n +2 "$DATA/cardiac/cable.tsv" >rows
	[ "$(wc -l <rows)" = 21 ]
	while read -r model _ diffusion length dx dt x1 t1 x2 t2; do
		echo "$model, D $diffusion, dx $dx, dt $dt"
		case $model in
		tp06*) set -- --cell tp06 --stim 0,0,0,1.5,0,0,0,2,35.714 ;;
		bo*) set -- --cell bueno --method fe --stim 0,0,0,1.5,0,0,0,1,42.85 ;;
		*) set -- --cell grandi --stim 0,0,0,1.5,0,0,0,2,35.714 ;;
		esac
		monodomain "$@" --size "$length" --dx "$dx" --dt "$dt" --diffusion "$diffusion" --probe "$x1" --probe "$x2" \
			--duration "$((${t2%.*} + 2))" | column activation >got
		printf '%s\n' "$t1" "$t2" | paste got - | while read -r got right; do
			near "$got" "$right" "$(awk -v t="$right" -v m="$model" 'BEGIN { print m ~ /grandi/ ? 0.015 * t : 0.05 }')"
		done
	done <rows
}

@test "a model file compiled on first use conducts as the built-in one does" {
	for file in tentusscher-2006.mmt ten_tusscher_model_2006_epi.cellml; do
		near "$(monodomain --cell "$DATA/cardiac/models/$file" --size 20 --dx 0.2 --diffusion 0.0952984 \
			--stim 0,0,0,1.5,0,0,0,2,35.714 --duration 36 --probe 20 | column activation)" 34.487 0.05
	done
}
