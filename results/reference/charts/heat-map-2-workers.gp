# In this folder, "gnuplot heat-map-2-workers.gp" draws the SVG from heat-map-2-workers.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "heat-map-2-workers"
width = 540
height = 334
load "style/begin.gp"

set lmargin at screen across(124)
set rmargin at screen across(524)
set tmargin at screen down(81)
set bmargin at screen down(297)
set label "Ratio to the best, 2 workers" at screen across(14), down(23) left front font title_font textcolor rgb ink
set label "A tie is a cell that the samples cannot tell from the best." at screen across(14), down(43) left front font small_font textcolor rgb muted_ink
set label "sleep" at screen across(174), down(70) center front font small_font textcolor rgb ink
set label "cpu" at screen across(274), down(70) center front font small_font textcolor rgb ink
set label "nested" at screen across(374), down(70) center front font small_font textcolor rgb ink
set label "empty" at screen across(474), down(70) center front font small_font textcolor rgb ink
set label "adaptive" at screen across(104), down(95) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(95) front point pointtype marker(0) pointsize symbol_size linecolor rgb colour(0)
set label "array" at screen across(104), down(122) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(122) front point pointtype marker(1) pointsize symbol_size linecolor rgb colour(1)
set label "ring" at screen across(104), down(149) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(149) front point pointtype marker(2) pointsize symbol_size linecolor rgb colour(2)
set label "linked" at screen across(104), down(176) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(176) front point pointtype marker(3) pointsize symbol_size linecolor rgb colour(3)
set label "busy-wait" at screen across(104), down(203) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(203) front point pointtype marker(4) pointsize symbol_size linecolor rgb colour(4)
set label "work-stealing" at screen across(104), down(230) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(230) front point pointtype marker(5) pointsize symbol_size linecolor rgb colour(5)
set label "inline" at screen across(104), down(257) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(257) front point pointtype marker(6) pointsize symbol_size linecolor rgb colour(6)
set label "tbb" at screen across(104), down(284) right front font text_font textcolor rgb ink
set label "" at screen across(114), down(284) front point pointtype marker(7) pointsize symbol_size linecolor rgb colour(7)
box_width = 100
full = real(1)
set label "99% tie" at screen across(174), down(95) center front font small_font textcolor rgb heat_ink(0.99024918 / full)
set label "99.2% tie" at screen across(174), down(122) center front font small_font textcolor rgb heat_ink(0.991566745 / full)
set label "99.2% tie" at screen across(174), down(149) center front font small_font textcolor rgb heat_ink(0.991775186 / full)
set label "100% tie" at screen across(174), down(176) center front font small_font textcolor rgb heat_ink(1 / full)
set label "99.7% tie" at screen across(174), down(203) center front font small_font textcolor rgb heat_ink(0.996521417 / full)
set label "99.3% tie" at screen across(174), down(230) center front font small_font textcolor rgb heat_ink(0.992784215 / full)
set label "50.5%" at screen across(174), down(257) center front font small_font textcolor rgb heat_ink(0.504659797 / full)
set label "100% tie" at screen across(174), down(284) center front font small_font textcolor rgb heat_ink(0.999950497 / full)
set label "100% tie" at screen across(274), down(95) center front font small_font textcolor rgb heat_ink(1 / full)
set label "81.9%" at screen across(274), down(122) center front font small_font textcolor rgb heat_ink(0.818624436 / full)
set label "94.3%" at screen across(274), down(149) center front font small_font textcolor rgb heat_ink(0.943387873 / full)
set label "92.6%" at screen across(274), down(176) center front font small_font textcolor rgb heat_ink(0.926024804 / full)
set label "96.7% tie" at screen across(274), down(203) center front font small_font textcolor rgb heat_ink(0.967018576 / full)
set label "98.2% tie" at screen across(274), down(230) center front font small_font textcolor rgb heat_ink(0.981730815 / full)
set label "49.6%" at screen across(274), down(257) center front font small_font textcolor rgb heat_ink(0.495606526 / full)
set label "93.6%" at screen across(274), down(284) center front font small_font textcolor rgb heat_ink(0.93636045 / full)
set label "100% tie" at screen across(374), down(95) center front font small_font textcolor rgb heat_ink(1 / full)
set label "0.263%" at screen across(374), down(122) center front font small_font textcolor rgb heat_ink(0.00262877339 / full)
set label "3.04%" at screen across(374), down(149) center front font small_font textcolor rgb heat_ink(0.0304405715 / full)
set label "1.76%" at screen across(374), down(176) center front font small_font textcolor rgb heat_ink(0.0175791674 / full)
set label "2.73%" at screen across(374), down(203) center front font small_font textcolor rgb heat_ink(0.0272757809 / full)
set label "49.1%" at screen across(374), down(230) center front font small_font textcolor rgb heat_ink(0.491205071 / full)
set label "95.6% tie" at screen across(374), down(257) center front font small_font textcolor rgb heat_ink(0.956199593 / full)
set label "9.01%" at screen across(374), down(284) center front font small_font textcolor rgb heat_ink(0.0901449795 / full)
set label "60.4%" at screen across(474), down(95) center front font small_font textcolor rgb heat_ink(0.604236993 / full)
set label "0.744%" at screen across(474), down(122) center front font small_font textcolor rgb heat_ink(0.0074382478 / full)
set label "1.94%" at screen across(474), down(149) center front font small_font textcolor rgb heat_ink(0.0193889767 / full)
set label "1.52%" at screen across(474), down(176) center front font small_font textcolor rgb heat_ink(0.0151752585 / full)
set label "1.29%" at screen across(474), down(203) center front font small_font textcolor rgb heat_ink(0.012877906 / full)
set label "9.68%" at screen across(474), down(230) center front font small_font textcolor rgb heat_ink(0.0967855218 / full)
set label "100%" at screen across(474), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "1.79%" at screen across(474), down(284) center front font small_font textcolor rgb heat_ink(0.0178670521 / full)
set xrange [124:524]
unset xtics
set yrange [297:81]
unset ytics
set label "median tasks a second, as a share of the best in the column" at screen across(14), down(312) left front font small_font textcolor rgb muted_ink

load "style/heat-map.gp"
unset output
