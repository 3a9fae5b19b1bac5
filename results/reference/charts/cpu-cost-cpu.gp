# In this folder, "gnuplot cpu-cost-cpu.gp" draws the SVG from cpu-cost-cpu.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "cpu-cost-cpu"
width = 540
height = 297
load "style/begin.gp"

set lmargin at screen across(124)
set rmargin at screen across(470)
set tmargin at screen down(61)
set bmargin at screen down(240)
set label "CPU cost on cpu" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Lower is better. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "busy-wait" at screen across(104), down(72) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(72) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "4.81 µs" at screen across(526), down(72) right front font text_font textcolor rgb ink
set label "work-stealing" at screen across(104), down(94) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(94) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "4.83 µs" at screen across(526), down(94) right front font text_font textcolor rgb ink
set label "adaptive" at screen across(104), down(116) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(116) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "4.83 µs" at screen across(526), down(116) right front font text_font textcolor rgb ink
set label "ring" at screen across(104), down(138) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(138) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "4.82 µs" at screen across(526), down(138) right front font text_font textcolor rgb ink
set label "tbb" at screen across(104), down(160) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(160) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "4.99 µs" at screen across(526), down(160) right front font text_font textcolor rgb ink
set label "linked" at screen across(104), down(182) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(182) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "4.95 µs" at screen across(526), down(182) right front font text_font textcolor rgb ink
set label "array" at screen across(104), down(204) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(204) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "5.09 µs" at screen across(526), down(204) right front font text_font textcolor rgb ink
set label "inline" at screen across(104), down(226) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(226) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
set label "4.73 µs" at screen across(526), down(226) right front font text_font textcolor rgb ink
set yrange [240:61]
unset ytics
set xrange [0:5607.79342]
set xtics ()
set xtics add ("0" 0)
set xtics add ("1 µs" 1000)
set xtics add ("2 µs" 2000)
set xtics add ("3 µs" 3000)
set xtics add ("4 µs" 4000)
set xtics add ("5 µs" 5000)
set label "CPU time a task, all threads together" at screen across(297), down(275) center front font small_font textcolor rgb muted_ink

load "style/bars.gp"
unset output
