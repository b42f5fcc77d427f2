# shellcheck shell=bash
row 'langford 16, one core' s "$(seconds 'langford -j1 16')"
row 'langford 19, one core' s "$(seconds 'langford -j1 19')"
row 'langford, a task of 28 pairs, one core' terms/s "$(rate '2^31' 'langford -j1 28 --task 1234567/22')"
row 'langford --list 12' pairings/s "$(rate 108144 'langford --list 12')"
