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
set label "98.9% tie" at screen across(174), down(95) center front font small_font textcolor rgb heat_ink(0.989268919 / full)
set label "98.9% tie" at screen across(174), down(122) center front font small_font textcolor rgb heat_ink(0.988966684 / full)
set label "98.3%" at screen across(174), down(149) center front font small_font textcolor rgb heat_ink(0.983138255 / full)
set label "98.5%" at screen across(174), down(176) center front font small_font textcolor rgb heat_ink(0.985037151 / full)
set label "98.9% tie" at screen across(174), down(203) center front font small_font textcolor rgb heat_ink(0.988797958 / full)
set label "99.5% tie" at screen across(174), down(230) center front font small_font textcolor rgb heat_ink(0.994905995 / full)
set label "50.4%" at screen across(174), down(257) center front font small_font textcolor rgb heat_ink(0.504309474 / full)
set label "100% tie" at screen across(174), down(284) center front font small_font textcolor rgb heat_ink(1 / full)
set label "98.5% tie" at screen across(274), down(95) center front font small_font textcolor rgb heat_ink(0.985416969 / full)
set label "83.5%" at screen across(274), down(122) center front font small_font textcolor rgb heat_ink(0.834650135 / full)
set label "99.5% tie" at screen across(274), down(149) center front font small_font textcolor rgb heat_ink(0.995356395 / full)
set label "87.3%" at screen across(274), down(176) center front font small_font textcolor rgb heat_ink(0.873140654 / full)
set label "99.6% tie" at screen across(274), down(203) center front font small_font textcolor rgb heat_ink(0.996200525 / full)
set label "100% tie" at screen across(274), down(230) center front font small_font textcolor rgb heat_ink(1 / full)
set label "50.5%" at screen across(274), down(257) center front font small_font textcolor rgb heat_ink(0.505106423 / full)
set label "97.6% tie" at screen across(274), down(284) center front font small_font textcolor rgb heat_ink(0.975808654 / full)
set label "100%" at screen across(374), down(95) center front font small_font textcolor rgb heat_ink(1 / full)
set label "0.204%" at screen across(374), down(122) center front font small_font textcolor rgb heat_ink(0.00204468395 / full)
set label "2.42%" at screen across(374), down(149) center front font small_font textcolor rgb heat_ink(0.0241580916 / full)
set label "1.61%" at screen across(374), down(176) center front font small_font textcolor rgb heat_ink(0.0160821416 / full)
set label "2.12%" at screen across(374), down(203) center front font small_font textcolor rgb heat_ink(0.0212180757 / full)
set label "51.4%" at screen across(374), down(230) center front font small_font textcolor rgb heat_ink(0.513922979 / full)
set label "66.4%" at screen across(374), down(257) center front font small_font textcolor rgb heat_ink(0.664283978 / full)
set label "6.64%" at screen across(374), down(284) center front font small_font textcolor rgb heat_ink(0.0664301708 / full)
set label "82.4%" at screen across(474), down(95) center front font small_font textcolor rgb heat_ink(0.823805923 / full)
set label "0.258%" at screen across(474), down(122) center front font small_font textcolor rgb heat_ink(0.00258293774 / full)
set label "2.21%" at screen across(474), down(149) center front font small_font textcolor rgb heat_ink(0.0220979937 / full)
set label "1.47%" at screen across(474), down(176) center front font small_font textcolor rgb heat_ink(0.0146812761 / full)
set label "1.39%" at screen across(474), down(203) center front font small_font textcolor rgb heat_ink(0.0139215767 / full)
set label "6.28%" at screen across(474), down(230) center front font small_font textcolor rgb heat_ink(0.0627764632 / full)
set label "100%" at screen across(474), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "1.87%" at screen across(474), down(284) center front font small_font textcolor rgb heat_ink(0.018686846 / full)
set xrange [124:524]
unset xtics
set yrange [297:81]
unset ytics
set label "median tasks a second, as a share of the best in the column" at screen across(14), down(312) left front font small_font textcolor rgb muted_ink

load "style/heat-map.gp"
unset output
