# In this folder, "gnuplot trade-off-sleep.gp" draws the SVG from trade-off-sleep.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "trade-off-sleep"
width = 540
height = 433
load "style/begin.gp"

set lmargin at screen across(47)
set rmargin at screen across(518)
set tmargin at screen down(88)
set bmargin at screen down(338)
set label "Throughput against CPU cost on sleep" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Top left is best. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "tasks a second" at screen across(14), down(70) left front font small_font textcolor rgb muted_ink
set yrange [0:1946.9867]
set ytics ()
set ytics add ("0" 0)
set ytics add ("500" 500)
set ytics add ("1k" 1000)
set ytics add ("1.5k" 1500)
set xrange [0:35372.295]
set xtics ()
set xtics add ("0" 0)
set xtics add ("5 µs" 5000)
set xtics add ("10 µs" 10000)
set xtics add ("15 µs" 15000)
set xtics add ("20 µs" 20000)
set xtics add ("25 µs" 25000)
set xtics add ("30 µs" 30000)
set xtics add ("35 µs" 35000)
set label "CPU time a task, all threads together" at screen across(283), down(373) center front font small_font textcolor rgb muted_ink
set label "array" at screen across(344), down(104) left front font small_font textcolor rgb muted_ink
set label "inline" at screen across(366), down(220) left front font small_font textcolor rgb muted_ink
set label "work-stealing" at screen across(31), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(396) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "array" at screen across(143), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(132), down(396) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "busy-wait" at screen across(202), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(191), down(396) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "tbb" at screen across(292), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(281), down(396) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "adaptive" at screen across(339), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(328), down(396) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "ring" at screen across(420), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(409), down(396) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "linked" at screen across(471), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(460), down(396) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "inline" at screen across(31), down(415) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(415) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
series = "5 1 4 7 0 2 3 6"

load "style/scatter.gp"
unset output
