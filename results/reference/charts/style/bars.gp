# A bar a row, with its interval. Column 6 is the middle of the row, in pixels.

set grid xtics back linestyle 100
plot data using 2:6:(0):2:($6 - 7):($6 + 7):(colour($7)) with boxxyerror \
         fillstyle solid noborder linecolor rgb variable, \
     data using 2:($3 < $4 ? $6 : NaN):3:4 with xerrorbars pointtype -1 linecolor rgb ink
