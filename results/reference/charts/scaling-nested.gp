# In this folder, "gnuplot scaling-nested.gp" draws the SVG from scaling-nested.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "scaling-nested"
width = 540
height = 433
load "style/begin.gp"

set lmargin at screen across(55)
set rmargin at screen across(518)
set tmargin at screen down(88)
set bmargin at screen down(338)
set label "Throughput against workers on nested" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "Medians, with 95% intervals." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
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
set xrange [0.9:2.1]
set xtics ()
set xtics add ("1" 1)
set xtics add ("2" 2)
set label "workers" at screen across(287), down(373) center front font small_font textcolor rgb muted_ink
set arrow from 0.9, 155934188 to 1.00055187, 173355826 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.00055187, 173355826 to 1.11233783, 192723884 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.11233783, 192723884 to 1.23661299, 214255825 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.23661299, 214255825 to 1.37477271, 238193407 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.37477271, 238193407 to 1.52836823, 264805398 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.52836823, 264805398 to 1.69912409, 294390596 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.69912409, 294390596 to 1.88895754, 327281179 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set arrow from 1.88895754, 327281179 to 2.1, 363846439 nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
set label "adaptive" at screen across(31), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(396) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "array" at screen across(111), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(100), down(396) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "ring" at screen across(171), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(160), down(396) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "linked" at screen across(223), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(212), down(396) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "busy-wait" at screen across(288), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(277), down(396) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "work-stealing" at screen across(377), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(366), down(396) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "inline" at screen across(488), down(396) left front font small_font textcolor rgb ink
set label "" at screen across(477), down(396) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
set label "tbb" at screen across(31), down(415) left front font small_font textcolor rgb ink
set label "" at screen across(20), down(415) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
set label "ideal: adaptive on 1 worker, scaled" at screen across(92), down(415) left front font small_font textcolor rgb ink
set arrow from screen across(62), down(415) to screen across(86), down(415) nohead dashtype guide_dashes(0) linecolor rgb guide_ink(0)
series = "0 1 2 3 4 5 6 7"

load "style/lines.gp"
unset output
