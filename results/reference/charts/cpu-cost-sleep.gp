# In this folder, "gnuplot cpu-cost-sleep.gp" draws the SVG from cpu-cost-sleep.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "cpu-cost-sleep"
width = 540
height = 297
load "style/begin.gp"

set lmargin at screen across(124)
set rmargin at screen across(470)
set tmargin at screen down(61)
set bmargin at screen down(240)
set label "CPU cost on sleep" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Lower is better. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "work-stealing" at screen across(104), down(72) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(72) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "29.2 µs" at screen across(526), down(72) right front font text_font textcolor rgb ink
set label "array" at screen across(104), down(94) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(94) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "21.6 µs" at screen across(526), down(94) right front font text_font textcolor rgb ink
set label "busy-wait" at screen across(104), down(116) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(116) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "33.7 µs" at screen across(526), down(116) right front font text_font textcolor rgb ink
set label "tbb" at screen across(104), down(138) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(138) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "29.2 µs" at screen across(526), down(138) right front font text_font textcolor rgb ink
set label "adaptive" at screen across(104), down(160) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(160) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "32.5 µs" at screen across(526), down(160) right front font text_font textcolor rgb ink
set label "ring" at screen across(104), down(182) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(182) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "25.3 µs" at screen across(526), down(182) right front font text_font textcolor rgb ink
set label "linked" at screen across(104), down(204) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(204) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "26 µs" at screen across(526), down(204) right front font text_font textcolor rgb ink
set label "inline" at screen across(104), down(226) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(226) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
set label "23.3 µs" at screen across(526), down(226) right front font text_font textcolor rgb ink
set yrange [240:61]
unset ytics
set xrange [0:38774.4722]
set xtics ()
set xtics add ("0" 0)
set xtics add ("10 µs" 10000)
set xtics add ("20 µs" 20000)
set xtics add ("30 µs" 30000)
set label "CPU time a task, all threads together" at screen across(297), down(275) center front font small_font textcolor rgb muted_ink

load "style/bars.gp"
unset output
