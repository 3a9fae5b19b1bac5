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
set label "99.3% tie" at screen across(174), down(95) center front font small_font textcolor rgb heat_ink(0.99287331 / full)
set label "99.9% tie" at screen across(174), down(122) center front font small_font textcolor rgb heat_ink(0.999486163 / full)
set label "99.2% tie" at screen across(174), down(149) center front font small_font textcolor rgb heat_ink(0.991935689 / full)
set label "99% tie" at screen across(174), down(176) center front font small_font textcolor rgb heat_ink(0.989894998 / full)
set label "99.6% tie" at screen across(174), down(203) center front font small_font textcolor rgb heat_ink(0.996433562 / full)
set label "100% tie" at screen across(174), down(230) center front font small_font textcolor rgb heat_ink(1 / full)
set label "50.3%" at screen across(174), down(257) center front font small_font textcolor rgb heat_ink(0.503343091 / full)
set label "99.3% tie" at screen across(174), down(284) center front font small_font textcolor rgb heat_ink(0.993155723 / full)
set label "99.4% tie" at screen across(274), down(95) center front font small_font textcolor rgb heat_ink(0.993651578 / full)
set label "86.8%" at screen across(274), down(122) center front font small_font textcolor rgb heat_ink(0.868483386 / full)
set label "98.6% tie" at screen across(274), down(149) center front font small_font textcolor rgb heat_ink(0.986028847 / full)
set label "94.7%" at screen across(274), down(176) center front font small_font textcolor rgb heat_ink(0.947023262 / full)
set label "100% tie" at screen across(274), down(203) center front font small_font textcolor rgb heat_ink(1 / full)
set label "99.6% tie" at screen across(274), down(230) center front font small_font textcolor rgb heat_ink(0.995510334 / full)
set label "50.9%" at screen across(274), down(257) center front font small_font textcolor rgb heat_ink(0.509057317 / full)
set label "96.3% tie" at screen across(274), down(284) center front font small_font textcolor rgb heat_ink(0.962760124 / full)
set label "100%" at screen across(374), down(95) center front font small_font textcolor rgb heat_ink(1 / full)
set label "0.196%" at screen across(374), down(122) center front font small_font textcolor rgb heat_ink(0.00196066147 / full)
set label "1.97%" at screen across(374), down(149) center front font small_font textcolor rgb heat_ink(0.0197493444 / full)
set label "1.39%" at screen across(374), down(176) center front font small_font textcolor rgb heat_ink(0.0138658463 / full)
set label "1.84%" at screen across(374), down(203) center front font small_font textcolor rgb heat_ink(0.0184152124 / full)
set label "44.9%" at screen across(374), down(230) center front font small_font textcolor rgb heat_ink(0.448850031 / full)
set label "85%" at screen across(374), down(257) center front font small_font textcolor rgb heat_ink(0.849614025 / full)
set label "5.94%" at screen across(374), down(284) center front font small_font textcolor rgb heat_ink(0.0594353196 / full)
set label "59.3%" at screen across(474), down(95) center front font small_font textcolor rgb heat_ink(0.592979314 / full)
set label "0.631%" at screen across(474), down(122) center front font small_font textcolor rgb heat_ink(0.00630697755 / full)
set label "1.52%" at screen across(474), down(149) center front font small_font textcolor rgb heat_ink(0.0151926422 / full)
set label "1.18%" at screen across(474), down(176) center front font small_font textcolor rgb heat_ink(0.0117661206 / full)
set label "0.895%" at screen across(474), down(203) center front font small_font textcolor rgb heat_ink(0.00895403329 / full)
set label "4.09%" at screen across(474), down(230) center front font small_font textcolor rgb heat_ink(0.0409038333 / full)
set label "100%" at screen across(474), down(257) center front font small_font textcolor rgb heat_ink(1 / full)
set label "1.46%" at screen across(474), down(284) center front font small_font textcolor rgb heat_ink(0.0145509256 / full)
set xrange [124:524]
unset xtics
set yrange [297:81]
unset ytics
set label "median tasks a second, as a share of the best in the column" at screen across(14), down(312) left front font small_font textcolor rgb muted_ink

load "style/heat-map.gp"
unset output
