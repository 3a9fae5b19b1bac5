# A marker a point, with the interval of its value.

set grid xtics ytics back linestyle 100
plot data using 1:($3 < $4 ? $2 : NaN):3:4:(colour($7)) with yerrorbars \
         pointtype -1 linecolor rgb variable, \
     data using 1:2:(marker($7)):(colour($7)) with points \
         pointtype variable pointsize 1.15 * symbol_size linecolor rgb variable
