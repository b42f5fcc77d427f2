#!/usr/bin/env bats
# One unit cube, as each program saves it. Pulled by 0.1 mm with its sides held, it takes 0.3745187 N.
load ../common

CORNERS=('0 0 0' '1 0 0' '1 1 0' '0 1 0' '0 0 1' '1 0 1' '1 1 1' '0 1 1')

setup() {
	needs CHOLMOD
	enter_scratch
}

# pull MESH [SIDES]
pull() {
	musclefe "$1" --material Body:phi=0 --fix left --fix "all:${2:-yz}" --load right:x=0.3745187 --duration 0.001
}

reads() {
	run -0 pull "$@"
	near "$(column displacement <<<"$output")" 0.1 1e-6
}

refuses() {
	run -1 pull "$1"
	[[ $output == *"$2"* ]]
}

numbered_corners() {
	for i in {0..7}; do echo "$((i + 1))0 ${CORNERS[i]}"; done
}

names() {
	printf '%s\n' "\$PhysicalNames" 3 '2 1 "left"' '2 2 "right"' '3 1 "body"' "\$EndPhysicalNames"
}

# The hexahedron is in two groups, and so given twice.
gmsh2() {
	cat <<-EOF
		\$MeshFormat
		2.2 0 8
		\$EndMeshFormat
		$(names)
		\$Nodes
		9
		$(numbered_corners)
		99 5 5 5
		\$EndNodes
		\$Elements
		4
		1 3 2 1 1 10 40 80 50
		2 3 2 2 2 20 30 70 60
		3 5 2 1 1 10 20 30 40 50 60 70 80
		4 5 2 7 1 10 20 30 40 50 60 70 80
		\$EndElements
	EOF
}

gmsh4() {
	cat <<-EOF
		\$MeshFormat
		4.1 0 8
		\$EndMeshFormat
		\$Comments
		anything
		\$EndComments
		$(names)
		\$Entities
		0 0 2 1
		1 0 0 0 0 1 1 1 1 0
		2 1 0 0 1 1 1 1 2 0
		1 0 0 0 1 1 1 1 1 2 1 -2
		\$EndEntities
		\$Nodes
		1 8 10 80
		3 1 0 8
		$(seq 10 10 80)
		$(printf '%s\n' "${CORNERS[@]}")
		\$EndNodes
		\$Elements
		3 3 1 3
		2 1 3 1
		1 10 40 80 50
		2 2 3 1
		2 20 30 70 60
		3 1 5 1
		3 10 20 30 40 50 60 70 80
		\$EndElements
	EOF
}

ints() {
	for value; do printf '%b\0\0\0' "\\x$(printf %02x "$value")"; done
}

gmsh2_binary() {
	printf '%s\n' "\$MeshFormat" '2.2 1 8' && ints 1 && printf '\n%s\n' "\$EndMeshFormat"
	names
	printf '%s\n' "\$Nodes" 8
	for i in {0..7}; do
		ints $((i + 1))
		for one in ${CORNERS[i]}; do
			if ((one)); then printf '\0\0\0\0\0\0\xf0\x3f'; else ints 0 0; fi
		done
	done
	printf '\n%s' "\$EndNodes" "\$Elements" $'3\n'
	ints 3 2 2 1 1 1 1 4 8 5 2 2 2 2 3 7 6 5 1 2 3 1 1 1 2 3 4 5 6 7 8
	printf '\n%s\n' "\$EndElements"
}

# The part is turned half round and shifted back, and its "left" is not the assembly's.
abaqus_cae() {
	cat <<-EOF
		*Heading
		** Job name: cube
		*Part, name=Cube
		*Node
		*Include, input=nodes.txt
		*Element, type=C3D8RH
		1, 10, 20, 30, 40, 50,
		   60, 70, 80
		*Nset, nset=left, generate
		10, 80, 10
		*Elset, elset="body",
		generate
		1, 1, 1
		*Solid Section, elset=body, material=Soft
		,
		*End Part
		*Assembly, name=Assembly
		*Instance, name=Cube-1, part=Cube
		-1., -1.D0, 0.
		0., 0., 0., 0., 0., 1., 180.
		*End Instance
		*Node
		10, 5., 5., 5.
		*Nset, nset=Left, instance=Cube-1
		20, 30, 60, 70,
		*Nset, nset=right
		Cube-1.10, Cube-1.40, Cube-1.50, Cube-1.80
		*End Assembly
		*Step, nlgeom=YES
		*Node Output
		U, RF
		*End Step
	EOF
}

# flat TYPE ROWS...: more elements may follow as further *ELEMENT lines.
flat() {
	echo '*NODE' && numbered_corners | tr ' ' ,
	printf '%s\n' '*NSET,NSET=left' 10,40,50,80 '*NSET,NSET=right' 20,30,60,70 "*ELEMENT,ELSET=body,TYPE=$1" "${@:2}"
}

@test "Gmsh 2.2 and 4.1, with gaps, stray nodes and repeated elements" {
	for form in gmsh2 gmsh4 gmsh2_binary; do
		$form >cube.msh
		reads cube.msh
	done
}

@test "gzip, a byte-order mark, CRLF or CR, and no last newline change nothing" {
	{ printf '\xef\xbb\xbf' && gmsh4 | sed 's/$/\r/' | head -c -2; } | gzip >cube.msh.gz
	reads cube.msh.gz
	flat C3D8 1,10,20,30,40,50,60,70,80 | sed 's/$/\r/' | head -c -2 >cube.inp
	reads cube.inp
	gmsh2 | tr '\n' '\r' >cube.msh
	reads cube.msh
}

@test "an Abaqus assembly, with an include, continued lines and a placed instance" {
	mkdir job
	numbered_corners | sed 's/ /, /g' >job/nodes.txt
	abaqus_cae >job/cube.inp
	reads job/cube.inp
}

@test "an Abaqus set may be made of other sets" {
	flat C3D8 1,10,20,30,40,50,60,70,80 '*ELEMENT,TYPE=CPS4,ELSET=face' 2,20,30,70,60 '*NSET,NSET=left' old \
		'*NSET,NSET=right,ELSET=face' | sed '0,/=left/s//=old/; 0,/=right/s//=unused/' >cube.inp
	reads cube.inp
}

@test "a mirrored element is as good as any" {
	flat C3D8 1,50,60,70,80,10,20,30,40 >cube.inp
	reads cube.inp
}

@test "wedges among hexahedra, and triangles among quadrilaterals" {
	"$TOP/examples/muscle/mesh.sh" cube hex 2 1 | sed 's/origin/left/; s/insertion/right/; s/muscle/body/' |
		sed '/^2, 5, 9,/c *ELEMENT, TYPE=C3D6, ELSET=body\n2, 5, 9, 10, 7, 11, 12\n3, 5, 10, 6, 7, 12, 8' >mixed.inp
	grep -q C3D6 mixed.inp
	reads mixed.inp
	"$TOP/examples/muscle/mesh.sh" cube quad 7 1 | sed 's/origin/left/; s/insertion/right/; s/muscle/body/' |
		sed '/^7, 13, 15,/c *ELEMENT, TYPE=CPS3, ELSET=body\n7, 13, 15, 16\n8, 13, 16, 14' >mixed.inp
	grep -q CPS3 mixed.inp
	reads mixed.inp y
}

@test "a Gmsh file that is cut short anywhere is refused" {
	for form in gmsh4 gmsh2_binary; do
		$form >whole.msh
		for ((size = $(wc -c <whole.msh) - 2; size >= 0; size -= 47)); do
			head -c $size whole.msh >cut.msh
			refuses cut.msh cut.msh
		done
	done
}

@test "faults in a mesh are named" {
	gmsh4 | sed 's/^4.1/4.0/' >bad && refuses bad 'save it as version 4.1 or 2.2'
	gmsh2 | sed 's/^3 5 2/3 17 2/' >bad && refuses bad 'bad:26: element type 17'
	gmsh2 | sed 's/^20 1 0 0/20 1,5 0 0/' >bad && refuses bad 'bad:13: expected a number, not "1,5"'
	flat C3D8 1,10,20,30,40,50,60,70,81 >bad && refuses bad 'element 1: there is no node 81'
	flat C3D8 1,10,20,40,30,50,60,80,70 >bad && refuses bad 'element 1 is flat or tangled'
	flat C3D8 1,10,20,30 >bad && refuses bad 'cut short in element 1'
	flat C3D20R 1,10 >bad && refuses bad 'C3D20R is not supported'
	flat S4 1,10,20,70,80 >bad && refuses bad 'no solid elements'
	flat C3D8 1,10,20,30,40,50,60,70,80 '*ELEMENT,TYPE=C3D4' 2,10,20,30,50 >bad && refuses bad 'cannot be joined'
	echo '*INCLUDE, INPUT=bad' >bad && refuses bad 'too deeply'
	echo 'solid stl' >bad && refuses bad 'not a Gmsh or Abaqus mesh'
}
