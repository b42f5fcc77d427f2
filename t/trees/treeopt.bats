#!/usr/bin/env bats
load ../common

@test "the optimum and its ties are those of the exhaustive scan" {
	for index in abc azi m1 m2 harmonic 'a*b/(a+b)' '(a-2*b)^2-a' 'exp(a*b)' '1/a+1/b'; do
		for job in '' --max -D3 '--max -D4'; do
			read -ra options <<<"$job"
			diff <(treeopt 3:16 --index "$index" "${options[@]}" | cut -f1,3) \
				<(abcmin -n 3:16 --index "$index" "${options[@]}" | cut -f1,3)
		done
	done
	diff <(treeopt 1:24 | cut -f1-3) <(abcmin -n 1:24 | cut -f1-3)
}

@test "large minimal-ABC trees, on each instruction set" {
	for isa in v1 v3 ''; do
		SCALEUTILS_ISA=$isa treeopt 3 >/dev/null || continue
		SCALEUTILS_ISA=$isa treeopt 161:422 | cut -f1-4 >rows
		grep -P '^161\t108.931689620316\t2\t' rows
		grep -Fx $'312\t211.230344778394\t1\t44^1 4^44 3^1 2^133 1^133' rows
		grep -Fx $'422\t285.760928394757\t1\t31^2 4^60 2^180 1^180' rows
	done
	[ "$(treeopt -j3 1100 | cut -f2-4 | tail -1)" = $'745.080392790876\t1\t69^1 48^1 44^1 4^156 3^1 2^470 1^470' ]
}

@test "ties are counted past 64 bits" {
	[ "$(treeopt -D4 --index m1 --max 100 | column count)" = 1857821351559 ]
	[ "$(treeopt --index 1 60 | column count)" = "$(treegen --count 60)" ]
}

@test "--list prints that many different trees, all optimal" {
	treeopt -D4 --index m1 --max 40 --list >all
	[ "$(sort -u all | abcmin --index m1 --max | cut -f2-4 | tail -1)" = $'228.000000000000\t7639\t7639' ]
	needs nauty-labelg
	[ "$(nauty-labelg -q all | sort -u | wc -l)" = 7639 ]
}

@test "a long path is no trouble" {
	[ "$(treeopt -D2 --index m1 3000 | cut -f2-4 | tail -1)" = $'11994.000000000000\t1\t2^2998 1^2' ]
}

@test "an order with no tree has a row that says so" {
	[ "$(treeopt -D1 2:3 | tail -n +2 | tr '\t' ' ' | paste -sd' ')" = '2 0.000000000000 1 1^2 :An 3 - 0 - -' ]
}

@test "what cannot be done is refused" {
	run -2 treeopt 20001
	run -1 treeopt --index 'log(a-b)' 9
	[[ $output == *undefined* ]]
	run -1 treeopt --index 1 --list 60
	[[ $output == *'3.39e23 such trees'* ]]
}
