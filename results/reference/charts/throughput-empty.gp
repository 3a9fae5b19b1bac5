# In this folder, "gnuplot throughput-empty.gp" draws the SVG from throughput-empty.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "throughput-empty"
width = 540
height = 297
load "style/begin.gp"

set lmargin at screen across(114)
set rmargin at screen across(437)
set tmargin at screen down(61)
set bmargin at screen down(240)
set label "Throughput on empty" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Higher is better. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "inline" at screen across(104), down(72) right front font text_font textcolor rgb ink
set label "376M" at screen across(485), down(72) right front font text_font textcolor rgb ink
set arrow from graph 0, first 72 rto graph 1, 0 nohead linestyle 100
set label "adaptive" at screen across(104), down(94) right front font text_font textcolor rgb ink
set label "223M" at screen across(485), down(94) right front font text_font textcolor rgb ink
set arrow from graph 0, first 94 rto graph 1, 0 nohead linestyle 100
set label "work-stealing" at screen across(104), down(116) right front font text_font textcolor rgb ink
set label "15.4M" at screen across(485), down(116) right front font text_font textcolor rgb ink
set arrow from graph 0, first 116 rto graph 1, 0 nohead linestyle 100
set label "ring" at screen across(104), down(138) right front font text_font textcolor rgb ink
set label "5.72M" at screen across(485), down(138) right front font text_font textcolor rgb ink
set label "tie \043\064" at screen across(491), down(138) left front font small_font textcolor rgb muted_ink
set arrow from graph 0, first 138 rto graph 1, 0 nohead linestyle 100
set label "tbb" at screen across(104), down(160) right front font text_font textcolor rgb ink
set label "5.47M" at screen across(485), down(160) right front font text_font textcolor rgb ink
set label "tie \043\064" at screen across(491), down(160) left front font small_font textcolor rgb muted_ink
set arrow from graph 0, first 160 rto graph 1, 0 nohead linestyle 100
set label "linked" at screen across(104), down(182) right front font text_font textcolor rgb ink
set label "4.43M" at screen across(485), down(182) right front font text_font textcolor rgb ink
set arrow from graph 0, first 182 rto graph 1, 0 nohead linestyle 100
set label "busy-wait" at screen across(104), down(204) right front font text_font textcolor rgb ink
set label "3.37M" at screen across(485), down(204) right front font text_font textcolor rgb ink
set arrow from graph 0, first 204 rto graph 1, 0 nohead linestyle 100
set label "array" at screen across(104), down(226) right front font text_font textcolor rgb ink
set label "2.37M" at screen across(485), down(226) right front font text_font textcolor rgb ink
set arrow from graph 0, first 226 rto graph 1, 0 nohead linestyle 100
set yrange [240:61]
unset ytics
set logscale x
set xrange [497139.004:541213192]
set xtics ()
set xtics add ("1M" 1000000)
set xtics add ("10M" 10000000)
set xtics add ("100M" 100000000)
set label "tasks a second (log scale)" at screen across(276), down(275) center front font small_font textcolor rgb muted_ink

load "style/dots.gp"
unset output
