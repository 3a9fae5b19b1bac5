# In this folder, "gnuplot heat-map-1-worker.gp" draws the SVG from heat-map-1-worker.dat.
# Put -e "format='png'" or -e "format='pdf'" first for those. The look is in style/.
name = "heat-map-1-worker"
width = 540
height = 334
load "style/begin.gp"

set lmargin at screen across(124)
set rmargin at screen across(524)
set tmargin at screen down(81)
set bmargin at screen down(297)
set label "Ratio to the best, 1 worker" at screen across(14), down(23) left front font title_font textcolor rgb ink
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
set label "99.6% tie" at screen across(174), down(95) center front font small_font textcolor rgb heat_ink(0.995784668 / full)
set label "99.7% tie" at screen across(174), down(122) center front font small_font textcolor rgb heat_ink(0.997280869 / full)
set label "99.2% tie" at screen across(174), down(149) center front font small_font textcolor rgb heat_ink(0.991726036 / full)
set label "99.6% tie" at screen across(174), down(176) center front font small_font textcolor rgb heat_ink(0.996481448 / full)
set label "99.3% tie" at screen across(174), down(203) center front font small_font textcolor rgb heat_ink(0.992860782 / full)
set label "100% tie" at screen across(174), down(230) center front font small_font textcolor rgb heat_ink(1 / full)
set label "99.7% tie" at screen across(174), down(257) center front font small_font textcolor rgb heat_ink(0.996609344 / full)
set label "98.9% tie" at screen across(174), down(284) center front font small_font textcolor rgb heat_ink(0.988970164 / full)
set label "99% tie" at screen across(274), down(95) center front font small_font textcolor rgb heat_ink(0.989705788 / full)
set label "95.5%" at screen across(274), down(122) center front font small_font textcolor rgb heat_ink(0.955191007 / full)
set label "98.8% tie" at screen across(274), down(149) center front font small_font textcolor rgb heat_ink(0.987684831 / full)
set label "98.3% tie" at screen across(274), down(176) center front font small_font textcolor rgb heat_ink(0.983233664 / full)
set label "98.6% tie" at screen across(274), down(203) center front font small_font textcolor rgb heat_ink(0.986450258 / full)
set label "97.7% tie" at screen across(274), down(230) center front font small_font textcolor rgb heat_ink(0.977455516 / full)
set label "100% tie" at screen across(274), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "97.7%" at screen across(274), down(284) center front font small_font textcolor rgb heat_ink(0.97727573 / full)
set label "78.3%" at screen across(374), down(95) center front font small_font textcolor rgb heat_ink(0.782977585 / full)
set label "0.356%" at screen across(374), down(122) center front font small_font textcolor rgb heat_ink(0.00355701204 / full)
set label "13.1%" at screen across(374), down(149) center front font small_font textcolor rgb heat_ink(0.131277121 / full)
set label "9.39%" at screen across(374), down(176) center front font small_font textcolor rgb heat_ink(0.0939061624 / full)
set label "11.9%" at screen across(374), down(203) center front font small_font textcolor rgb heat_ink(0.11909432 / full)
set label "39.9%" at screen across(374), down(230) center front font small_font textcolor rgb heat_ink(0.399476258 / full)
set label "100%" at screen across(374), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "11.7%" at screen across(374), down(284) center front font small_font textcolor rgb heat_ink(0.117391148 / full)
set label "53.7%" at screen across(474), down(95) center front font small_font textcolor rgb heat_ink(0.536876055 / full)
set label "0.64%" at screen across(474), down(122) center front font small_font textcolor rgb heat_ink(0.00639934892 / full)
set label "2.01%" at screen across(474), down(149) center front font small_font textcolor rgb heat_ink(0.0201062459 / full)
set label "1.43%" at screen across(474), down(176) center front font small_font textcolor rgb heat_ink(0.0142912957 / full)
set label "1.83%" at screen across(474), down(203) center front font small_font textcolor rgb heat_ink(0.0182977628 / full)
set label "4.54%" at screen across(474), down(230) center front font small_font textcolor rgb heat_ink(0.0454008223 / full)
set label "100%" at screen across(474), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "1.61%" at screen across(474), down(284) center front font small_font textcolor rgb heat_ink(0.0161164614 / full)
set xrange [124:524]
unset xtics
set yrange [297:81]
unset ytics
set label "median tasks a second, as a share of the best in the column" at screen across(14), down(312) left front font small_font textcolor rgb muted_ink

load "style/heat-map.gp"
unset output
