# In this folder, "gnuplot trade-off-nested.gp" draws the SVG from trade-off-nested.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "trade-off-nested"
width = 540
height = 433
load "style/begin.gp"

set lmargin at screen across(55)
set rmargin at screen across(518)
set tmargin at screen down(88)
set bmargin at screen down(338)
set label "Throughput against CPU cost on nested" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "2 workers. Top left is best. Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "tasks a second (log scale)" at screen across(14), down(70) left front font small_font textcolor rgb muted_ink
set logscale y
set yrange [411163.524:500337655]
set ytics ()
set ytics add ("1M" 1000000)
set ytics add ("3M" 3000000)
set ytics add ("10M" 10000000)
set ytics add ("30M" 30000000)
set ytics add ("100M" 100000000)
set ytics add ("300M" 300000000)
set logscale x
set xrange [2.7520544:2980.89467]
set xtics ()
set xtics add ("3 ns" 3)
set xtics add ("10 ns" 10)
set xtics add ("30 ns" 30)
set xtics add ("100 ns" 100)
set xtics add ("300 ns" 300)
set xtics add ("1 µs" 1000)
set label "CPU time a task, all threads together (log scale)" at screen across(287), down(373) center front font small_font textcolor rgb muted_ink
set label "adaptive" at screen across(120), down(105) left front font small_font textcolor rgb muted_ink
set label "work-stealing" at screen across(169), down(133) left front font small_font textcolor rgb muted_ink
set label "tbb" at screen across(306), down(204) left front font small_font textcolor rgb muted_ink
set label "linked" at screen across(396), down(255) left front font small_font textcolor rgb muted_ink
set label "array" at screen across(506), down(324) left front font small_font textcolor rgb muted_ink
set label "adaptive" at screen across(31), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(396) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "inline" at screen across(111), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(100), down(396) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
set label "work-stealing" at screen across(173), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(162), down(396) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "tbb" at screen across(284), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(273), down(396) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "ring" at screen across(332), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(321), down(396) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "busy-wait" at screen across(384), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(373), down(396) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "linked" at screen across(473), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(462), down(396) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "array" at screen across(31), down(415) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(415) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
series = "0 6 5 7 2 4 3 1"

load "style/scatter.gp"
unset output
