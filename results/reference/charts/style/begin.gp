# Starts the chart "name", of "width" by "height" pixels, in "format": svg, png or pdf.

reset
set encoding utf8
load "style/style.gp"

if (!exists("format")) { format = "svg" }
background = sprintf("#%06x", paper)
if (format eq "svg") {
    set terminal svg size width, height noenhanced font text_font background background
    symbol_size = marker_size
}
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height noenhanced font text_font \
        fontscale 1.5 linewidth 2 background background
    symbol_size = 2.9 * marker_size
}
if (format eq "pdf") {
    set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced font text_font \
        fontscale 0.5625 linewidth 1.2 background background
    symbol_size = marker_size
}
set output name . "." . format . (exists("suffix") ? suffix : "")

# Pixels from the top left corner, as screen coordinates.
across(pixels) = 1.0 * pixels / width
down(pixels) = 1 - 1.0 * pixels / height

# Columns: 1 x, 2 value, 3 low, 4 high, 5 and 6 a place on the chart, 7 the series' number.
data = name . ".dat"
set datafile separator tab

unset key
set border 1 linecolor rgb muted_ink
set tics nomirror out scale 0 font small_font textcolor rgb muted_ink
set xtics offset 0, 0.2
set style line 100 linecolor rgb grid_ink linewidth 1
set errorbars 0.6
set pointintervalbox 0 # or the middle of each interval is blanked out
set clip two
