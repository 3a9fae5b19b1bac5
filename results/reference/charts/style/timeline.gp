# A box from column 1 to column 2. Columns 5 and 6 are its top and its bottom, in pixels.

set grid xtics back linestyle 100
plot data using 1:5:1:2:5:6:(colour($7)) with boxxyerror \
         fillstyle solid noborder linecolor rgb variable
