# In this folder, "gnuplot cpu-cost-nested.gp" draws the SVG from cpu-cost-nested.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "cpu-cost-nested"
width = 540
height = 297
load "style/begin.gp"

set lmargin at screen across(114)
set rmargin at screen across(470)
set tmargin at screen down(61)
set bmargin at screen down(240)
set label "CPU cost on nested" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Lower is better. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "adaptive" at screen across(104), down(72) right front font text_font textcolor rgb ink
set label "6.4 ns" at screen across(526), down(72) right front font text_font textcolor rgb ink
set arrow from graph 0, first 72 rto graph 1, 0 nohead linestyle 100
set label "inline" at screen across(104), down(94) right front font text_font textcolor rgb ink
set label "3.78 ns" at screen across(526), down(94) right front font text_font textcolor rgb ink
set arrow from graph 0, first 94 rto graph 1, 0 nohead linestyle 100
set label "work-stealing" at screen across(104), down(116) right front font text_font textcolor rgb ink
set label "13.3 ns" at screen across(526), down(116) right front font text_font textcolor rgb ink
set arrow from graph 0, first 116 rto graph 1, 0 nohead linestyle 100
set label "tbb" at screen across(104), down(138) right front font text_font textcolor rgb ink
set label "106 ns" at screen across(526), down(138) right front font text_font textcolor rgb ink
set arrow from graph 0, first 138 rto graph 1, 0 nohead linestyle 100
set label "ring" at screen across(104), down(160) right front font text_font textcolor rgb ink
set label "316 ns" at screen across(526), down(160) right front font text_font textcolor rgb ink
set arrow from graph 0, first 160 rto graph 1, 0 nohead linestyle 100
set label "busy-wait" at screen across(104), down(182) right front font text_font textcolor rgb ink
set label "346 ns" at screen across(526), down(182) right front font text_font textcolor rgb ink
set arrow from graph 0, first 182 rto graph 1, 0 nohead linestyle 100
set label "linked" at screen across(104), down(204) right front font text_font textcolor rgb ink
set label "416 ns" at screen across(526), down(204) right front font text_font textcolor rgb ink
set arrow from graph 0, first 204 rto graph 1, 0 nohead linestyle 100
set label "array" at screen across(104), down(226) right front font text_font textcolor rgb ink
set label "2.17 µs" at screen across(526), down(226) right front font text_font textcolor rgb ink
set arrow from graph 0, first 226 rto graph 1, 0 nohead linestyle 100
set yrange [240:61]
unset ytics
set logscale x
set xrange [2.63649846:3220.01826]
set xtics ()
set xtics add ("10 ns" 10)
set xtics add ("100 ns" 100)
set xtics add ("1 µs" 1000)
set label "CPU time a task, all threads together (log scale)" at screen across(292), down(275) center front font small_font textcolor rgb muted_ink

load "style/dots.gp"
unset output
