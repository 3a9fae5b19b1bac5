# A box a cell. Columns 5 and 6 are its middle, in pixels; "full" is the value of the darkest box.

unset border
plot data using 5:6:(box_width / 2.0 - 1):(box_height / 2.0 - 1):($2 == $2 ? heat($2 / full) : shade) \
         with boxxyerror fillstyle solid noborder linecolor rgb variable
