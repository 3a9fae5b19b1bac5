# A box a cell. Column 1 is its middle, and columns 5 and 6 its top and bottom, in pixels. "full" is
# the value of the darkest box. A cell with no value keeps the shade that is drawn first.

unset border
half = box_width / 2.0 - 1
plot data using 1:5:($1 - half):($1 + half):($5 + 1):($6 - 1) with boxxyerror \
         fillstyle solid noborder linecolor rgb shade, \
     data using 1:($5 + 0 * $2):($1 - half):($1 + half):($5 + 1):($6 - 1):(heat($2 / full)) \
         with boxxyerror fillstyle solid noborder linecolor rgb variable
