# shellcheck shell=bash disable=SC2016
# Two slots, with output captured and the log on.  xargs does neither.

# beside JOB COUNT COMMAND XARGS_ARGUMENTS
beside() {
	seq "$2" >values
	row "stealrun: $1" tasks/s "$(rate "$2" "stealrun -j2 --joblog log -a values '$3'")" \
		xargs "$(rate "$2" "xargs -P2 -a values $4")"
}

seq 200 >few
seq 2000 >values
row "stealrun: /bin/true" tasks/s "$(rate 2000 "stealrun -j2 --joblog log -a values /bin/true")" \
	parallel "$(HOME=$PWD rate 200 "parallel -j2 --joblog log -a few /bin/true")"
beside /bin/true 1000 /bin/true "-n1 /bin/true"
for command in '/bin/echo {} >/dev/null' 'echo {} >out{}' 'echo $(({}*2))' '/bin/echo $(({}*2))' '/bin/echo {} | /bin/cat'; do
	beside "$command" 500 "$command" "-I{} sh -c '$command'"
done
row "stealrun: --worker cat" tasks/s "$(rate 5e5 "stealrun -j2 --joblog log --worker --sweep i=1:5e5:1 cat")"
row "stealrun: --worker --collect -k cat" tasks/s \
	"$(rate 5e5 "stealrun -j2 --joblog log --worker --collect -k --sweep i=1:5e5:1 --sweep x=0.5 cat")"
