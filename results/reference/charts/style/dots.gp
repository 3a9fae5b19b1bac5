# A marker a row, with its interval: for ratios, and in place of bars on a logarithmic axis, where a
# bar's length would mean nothing. Column 6 is the middle of the row, in pixels.

set grid xtics back linestyle 100
plot data using 2:($3 < $4 ? $6 : NaN):3:4:(colour($7)) with xerrorbars \
         pointtype -1 linewidth line_width linecolor rgb variable, \
     data using 2:6:(marker($7)):(colour($7)) with points \
         pointtype variable pointsize symbol_size linecolor rgb variable
