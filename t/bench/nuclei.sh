# shellcheck shell=bash
awk -v n=3000 -v hottest=0 -f "$TOP/t/nuclei/random.awk" >cold.tsv
awk -v n=3000 -f "$TOP/t/nuclei/random.awk" >warm.tsv
awk -v OFS='\t' 'NR > 1 { $1 /= 1e4; $2 /= 10 } NR <= 501' warm.tsv >thin.tsv
awk -v OFS='\t' 'NR > 1 { $2 = 25 + $2 * 8 } 1' warm.tsv >hot.tsv
head -41 warm.tsv | cut -f 1,2 >states.tsv

row 'nuclei, T = 0' points/s "$(rate 3000 'nuclei cold.tsv')"
row 'nuclei, T up to 14 MeV' points/s "$(rate 3000 'nuclei warm.tsv')"
row 'nuclei, T from 25 to 137 MeV' points/s "$(rate 3000 'nuclei hot.tsv')"
row 'nuclei, nb from 1e-8 to 1e-5, T up to 1.4 MeV' points/s "$(rate 500 'nuclei thin.tsv')"
row 'nuclei --optimal --beta' points/s "$(rate 40 'nuclei --optimal --beta states.tsv')"
row 'nuclei, one point by options' s "$(seconds 'nuclei --nb 0.01 --T 5 --A 200 --Ye 0.3')"
