# In this folder, "gnuplot trade-off-cpu.gp" draws the SVG from trade-off-cpu.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "trade-off-cpu"
width = 540
height = 433
load "style/begin.gp"

set lmargin at screen across(51)
set rmargin at screen across(518)
set tmargin at screen down(88)
set bmargin at screen down(338)
set label "Throughput against CPU cost on cpu" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Top left is best. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "tasks a second" at screen across(14), down(70) left front font small_font textcolor rgb muted_ink
set yrange [0:445105.214]
set ytics ()
set ytics add ("0" 0)
set ytics add ("100k" 100000)
set ytics add ("200k" 200000)
set ytics add ("300k" 300000)
set ytics add ("400k" 400000)
set xrange [0:5348.08752]
set xtics ()
set xtics add ("0" 0)
set xtics add ("1 µs" 1000)
set xtics add ("2 µs" 2000)
set xtics add ("3 µs" 3000)
set xtics add ("4 µs" 4000)
set xtics add ("5 µs" 5000)
set label "CPU time a task, all threads together" at screen across(285), down(373) center front font small_font textcolor rgb muted_ink
set label "array" at screen across(505), down(135) left front font small_font textcolor rgb muted_ink
set label "inline" at screen across(473), down(219) left front font small_font textcolor rgb muted_ink
set label "busy-wait" at screen across(31), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(396) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "work-stealing" at screen across(120), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(109), down(396) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "adaptive" at screen across(232), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(221), down(396) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "ring" at screen across(312), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(301), down(396) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "tbb" at screen across(364), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(353), down(396) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "linked" at screen across(412), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(401), down(396) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "array" at screen across(477), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(466), down(396) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "inline" at screen across(31), down(415) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(415) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
series = "4 5 0 2 7 3 1 6"

load "style/scatter.gp"
unset output
